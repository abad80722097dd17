"""Tests of acos, from specs/trigonometric/acos.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.arctan2(np.sqrt(1 - x * x), x)


OP = testing.Op(
    fw.acos,
    family="elementwise",
    inputs={"x": testing.Input("Float", domain=(-1.0, 1.0))},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, -1.0]}, expect=[0.0, 3.141592654], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_acos(case):
    case.check()


OPERATOR = testing.OnnxOperator("Acos", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
