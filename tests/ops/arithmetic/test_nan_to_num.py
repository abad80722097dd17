"""Tests of nan_to_num, from specs/arithmetic/nan_to_num.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, nan, posinf, neginf):
    return np.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)


def seam_1(x, nan, posinf, neginf):
    return x - x


def seam_2(x, nan, posinf, neginf):
    return x - math.inf


def seam_3(x, nan, posinf, neginf):
    return x - -math.inf


def seam_4(x, nan, posinf, neginf):
    return x.abs() - math.inf


OP = testing.Op(
    fw.nan_to_num,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    variations={"nan": [0.25], "posinf": [0.25], "neginf": [0.25]},
    differentiable=["x"],
    reference=reference,
    seams=[seam_1, seam_2, seam_3, seam_4],
    examples=[
        testing.Example(
            {"x": [math.nan, math.inf, -math.inf, 3.0], "posinf": 9.0, "neginf": -9.0},
            expect=[0.0, 9.0, -9.0, 3.0],
            grad={"x": [0.0, 0.0, 0.0, 1.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_nan_to_num(case):
    case.check()
