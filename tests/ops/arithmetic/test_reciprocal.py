"""Tests of reciprocal, from specs/arithmetic/reciprocal.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.reciprocal(x)


OP = testing.Op(
    fw.reciprocal,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [2.0, -4.0]}, expect=[0.5, -0.25]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_reciprocal(case):
    case.check()


OPERATOR = testing.OnnxOperator("Reciprocal", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
