"""Tests of round, from specs/arithmetic/round.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, decimals):
    return np.round(x, decimals)


def seam_1(x, decimals):
    return (x * 10.0 ** abs(decimals)).abs() - math.inf


OP = testing.Op(
    fw.round,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    attrs=[{"decimals": 0}, {"decimals": 1}, {"decimals": -1}],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example({"x": [0.5, 1.5, 2.5, -2.5]}, expect=[0.0, 2.0, 2.0, -2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_round(case):
    case.check()


OPERATOR = testing.OnnxOperator("Round", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
