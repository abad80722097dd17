"""Tests of _power_sum, from specs/linalg/_power_sum.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, unit, ord, dim, keepdim):
    return np.sum(np.abs(x / unit) ** ord, axis=dim, keepdims=keepdim) ** (1 / ord)


def map_step(x, unit, ord, dim, keepdim):
    return (x / unit).square() if ord == 2 else (x / unit).abs() ** ord


def combine_step(lhs, rhs, x, unit, ord, dim, keepdim):
    return lhs + rhs


OP = testing.Op(
    F._power_sum,
    family="reduction",
    inputs={"x": testing.Input("Float"), "unit": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    attrs=[{"ord": 2}, {"ord": 3}, {"ord": -1.5}],
    reference=reference,
    map=map_step,
    combine=combine_step,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__power_sum(case):
    case.check()
