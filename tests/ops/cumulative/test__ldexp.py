"""Tests of _ldexp, from specs/cumulative/_ldexp.toml. `framework.testing` says what they cover."""

import pytest

from framework import testing
from framework.api import functional as F


def reference(x, power):
    return x * 2**power


def seam_1(x, power):
    return power - -(2400 if x.dtype == "float64" else 300)


def seam_2(x, power):
    return F.maximum(power, -(2400 if x.dtype == "float64" else 300)) - (
        2400 if x.dtype == "float64" else 300
    )


OP = testing.Op(
    F._ldexp,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "power": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "power"],
    reference=reference,
    seams=[seam_1, seam_2],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__ldexp(case):
    case.check()
