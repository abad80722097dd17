"""Tests of neg, from specs/arithmetic/neg.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x):
    return 0 - x


OP = testing.Op(
    fw.neg,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, -2.0]}, expect=[-1.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_neg(case):
    case.check()


OPERATOR = testing.OnnxOperator("Neg", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
