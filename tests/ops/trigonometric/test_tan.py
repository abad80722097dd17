"""Tests of tan, from specs/trigonometric/tan.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.sin(x) / np.cos(x)


OP = testing.Op(
    fw.tan,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[0.0, 1.557407725], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_tan(case):
    case.check()


OPERATOR = testing.OnnxOperator("Tan", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
