"""Tests of i0e, from specs/special/i0e.toml. `framework.testing` says what they cover."""

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x):
    return scipy.special.i0e(x)


def seam_1(x):
    size = x.abs()
    return size - 18


OP = testing.Op(
    fw.i0e,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[1.0, 0.465759608], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_i0e(case):
    case.check()
