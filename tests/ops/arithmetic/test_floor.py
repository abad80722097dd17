"""Tests of floor, from specs/arithmetic/floor.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x):
    return x // 1


OP = testing.Op(
    fw.floor,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [-1.5, 0.5, 2.0]}, expect=[-2.0, 0.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_floor(case):
    case.check()


OPERATOR = testing.OnnxOperator("Floor", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
