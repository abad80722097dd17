"""Tests of ceil, from specs/arithmetic/ceil.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x):
    return -(-x // 1)


OP = testing.Op(
    fw.ceil,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [-1.5, 0.5, 2.0]}, expect=[-1.0, 1.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_ceil(case):
    case.check()


OPERATOR = testing.OnnxOperator("Ceil", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
