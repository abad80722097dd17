"""Tests of entr, from specs/special/entr.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x):
    return scipy.special.entr(x)


def seam_1(x):
    return x - x


OP = testing.Op(
    fw.entr,
    family="elementwise",
    inputs={"x": testing.Input("Float", domain=(0.0, math.inf))},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example({"x": [0.0, 0.5]}, expect=[0.0, 0.34657359], atol=1e-08),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_entr(case):
    case.check()
