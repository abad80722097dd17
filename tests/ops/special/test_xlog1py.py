"""Tests of xlog1py, from specs/special/xlog1py.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, y):
    return scipy.special.xlog1py(x, y)


def seam_1(x, y):
    return y - y


def seam_2(x, y):
    return y - -1


OP = testing.Op(
    fw.xlog1py,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float", domain=(-1.0, math.inf))},
    results=["Float"],
    differentiable=["x", "y"],
    reference=reference,
    seams=[seam_1, seam_2],
    examples=[
        testing.Example({"x": [0.0, 2.0], "y": [-1.0, 1.0]}, expect=[0.0, 1.386294361], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_xlog1py(case):
    case.check()
