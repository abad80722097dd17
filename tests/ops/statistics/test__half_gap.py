"""Tests of _half_gap, from specs/statistics/_half_gap.toml. `framework.testing` says what they cover."""

import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y):
    return (x - y) / 2


OP = testing.Op(
    F._half_gap,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "y"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__half_gap(case):
    case.check()
