"""Tests of _times, from specs/arithmetic/_times.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y):
    return np.where((x == 0) | (y == 0), 0, x * y)


def seam_1(x, y):
    return x.abs() - math.inf


def seam_2(x, y):
    return y.abs() - math.inf


OP = testing.Op(
    F._times,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "y"],
    reference=reference,
    seams=[seam_1, seam_2],
    examples=[
        testing.Example(
            {"x": [0.0, math.nan, 2.0, 0.0], "y": [-math.inf, 0.0, 3.0, 5.0]},
            expect=[0.0, 0.0, 6.0, 0.0],
            grad={"x": [0.0, 0.0, 3.0, 5.0], "y": [0.0, 0.0, 2.0, 0.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__times(case):
    case.check()
