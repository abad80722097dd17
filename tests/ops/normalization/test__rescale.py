"""Tests of _rescale, from specs/normalization/_rescale.toml. `framework.testing` says what they cover."""

import pytest

from framework import testing
from framework.api import functional as F


def reference(x, centre, scale, shift):
    return x * scale + (shift - centre * scale)


OP = testing.Op(
    F._rescale,
    family="elementwise",
    inputs={
        "x": testing.Input("Float"),
        "centre": testing.Input("Float"),
        "scale": testing.Input("Float"),
        "shift": testing.Input("Float"),
    },
    results=["Float"],
    differentiable=["x", "centre", "scale", "shift"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__rescale(case):
    case.check()
