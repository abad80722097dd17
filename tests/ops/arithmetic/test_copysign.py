"""Tests of copysign, from specs/arithmetic/copysign.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x, y):
    return np.abs(x) * np.where(np.signbit(y), -1, 1)


def seam_1(x, y):
    return F.copysign(x, y)


OP = testing.Op(
    fw.copysign,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "y"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example({"x": [2.0, -3.0], "y": [-0.0, 1.0]}, expect=[-2.0, 3.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_copysign(case):
    case.check()
