"""Tests of fmin, from specs/comparison/fmin.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.fmin(x, y)


def seam_1(x, y):
    return x - y


def seam_2(x, y):
    return y - y


OP = testing.Op(
    fw.fmin,
    family="elementwise",
    inputs={"x": testing.Input("Numeric"), "y": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x", "y"],
    reference=reference,
    seams=[seam_1, seam_2],
    examples=[
        testing.Example(
            {"x": [1.0, math.nan, 3.0], "y": [2.0, 2.0, math.nan]}, expect=[1.0, 2.0, 3.0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_fmin(case):
    case.check()
