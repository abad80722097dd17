"""Tests of i0, from specs/special/i0.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(x):
    return np.where(np.isinf(x), np.inf, scipy.special.i0(x))


def seam_1(x):
    root = (x.abs() / 2).exp()
    return root.abs() - math.inf


def seam_2(x):
    return x.abs() - 18


OP = testing.Op(
    fw.i0,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1, seam_2],
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[1.0, 1.266065878], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_i0(case):
    case.check()
