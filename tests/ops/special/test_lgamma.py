"""Tests of lgamma, from specs/special/lgamma.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x):
    return np.where(np.isinf(x), np.inf, scipy.special.gammaln(x))


def seam_1(x):
    size = x.abs()
    return size - math.inf


def seam_2(x):
    size = x.abs()
    return size - 8


def seam_3(x):
    size = x.abs()
    steps = (F.minimum(size, 8) + 0.5).floor()
    return steps - 1


def seam_4(x):
    size = x.abs()
    steps = (F.minimum(size, 8) + 0.5).floor()
    return steps - 7


def seam_5(x):
    size = x.abs()
    steps = (F.minimum(size, 8) + 0.5).floor()
    return steps - 6


def seam_6(x):
    size = x.abs()
    steps = (F.minimum(size, 8) + 0.5).floor()
    return steps - 5


def seam_7(x):
    size = x.abs()
    steps = (F.minimum(size, 8) + 0.5).floor()
    return steps - 4


def seam_8(x):
    size = x.abs()
    steps = (F.minimum(size, 8) + 0.5).floor()
    return steps - 3


def seam_9(x):
    size = x.abs()
    steps = (F.minimum(size, 8) + 0.5).floor()
    return steps - 2


def seam_10(x):
    size = x.abs()
    return (F.minimum(size, 8) + 0.5).floor()


def seam_11(x):
    return F.where(x < 0, x - F._rint(x), 0.25)


OP = testing.Op(
    fw.lgamma,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[
        seam_1,
        seam_2,
        seam_3,
        seam_4,
        seam_5,
        seam_6,
        seam_7,
        seam_8,
        seam_9,
        seam_10,
        seam_11,
    ],
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 4.0, 0.0]}, expect=[0.0, 0.0, 1.791759469, math.inf], atol=1e-09
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_lgamma(case):
    case.check()
