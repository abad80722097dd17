"""Tests of cosh, from specs/trigonometric/cosh.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return (np.exp(x) + np.exp(-x)) / 2


OP = testing.Op(
    fw.cosh,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[1.0, 1.543080635], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cosh(case):
    case.check()


OPERATOR = testing.OnnxOperator("Cosh", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
