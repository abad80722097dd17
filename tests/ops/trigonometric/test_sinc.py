"""Tests of sinc, from specs/trigonometric/sinc.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.sinc(x)


def seam_1(x):
    angle = math.pi * x
    return angle.abs() - 0.1


OP = testing.Op(
    fw.sinc,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example({"x": [0.0, 0.5, 1.0]}, expect=[1.0, 0.636619772, 0.0], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_sinc(case):
    case.check()
