"""Tests of digamma, from specs/special/digamma.toml. `framework.testing` says what they cover."""

import pytest
import scipy

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x):
    return scipy.special.digamma(x)


def seam_1(x):
    return F.where(x < 0, x - F._rint(x), 0.25)


OP = testing.Op(
    fw.digamma,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example({"x": [1.0, 0.5]}, expect=[-0.577215665, -1.963510026], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_digamma(case):
    case.check()
