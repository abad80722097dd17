"""Tests of asin, from specs/trigonometric/asin.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.arctan2(x, np.sqrt(1 - x * x))


OP = testing.Op(
    fw.asin,
    family="elementwise",
    inputs={"x": testing.Input("Float", domain=(-1.0, 1.0))},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[0.0, 1.570796327], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_asin(case):
    case.check()


OPERATOR = testing.OnnxOperator("Asin", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
