"""Tests of _power_norm, from specs/dispersion/_power_norm.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, ord, dim, keepdim):
    return np.sum(np.abs(x) ** ord, axis=dim, keepdims=keepdim) ** (1 / ord)


def map_step(x, ord, dim, keepdim):
    return x * x if ord == 2 else x.abs() if ord == 1 else x.abs() ** ord


def combine_step(lhs, rhs, x, ord, dim, keepdim):
    return lhs + rhs


OP = testing.Op(
    F._power_norm,
    family="reduction",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    attrs=[{"ord": 2}, {"ord": 1}, {"ord": 3}, {"ord": -1.5}],
    differentiable=["x"],
    reference=reference,
    map=map_step,
    combine=combine_step,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__power_norm(case):
    case.check()
