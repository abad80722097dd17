"""Tests of log_ndtr, from specs/special/log_ndtr.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x):
    return scipy.special.log_ndtr(x)


def seam_1(x):
    return x * math.sqrt(0.5)


def seam_2(x):
    t = x * math.sqrt(0.5)
    low = F.where(t < 0, t, 0)
    return -low


OP = testing.Op(
    fw.log_ndtr,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    seams=[seam_1, seam_2],
    examples=[
        testing.Example({"x": [0.0, -40.0]}, expect=[-0.693147181, -804.608442], atol=1e-06),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_log_ndtr(case):
    case.check()
