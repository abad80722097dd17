"""Tests of erf, from specs/exponential/erf.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.vectorize(math.erf, otypes=[float])(x)


OP = testing.Op(
    fw.erf,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[0.0, 0.842700793], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_erf(case):
    case.check()


OPERATOR = testing.OnnxOperator("Erf", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
