"""Tests of _mean, from specs/reduction/_mean.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, keepdim, shrink, dtype):
    return np.mean(x, axis=dim, keepdims=keepdim)


def map_step(x, dim, keepdim, shrink, dtype):
    return x * shrink


def combine_step(lhs, rhs, x, dim, keepdim, shrink, dtype):
    return lhs + rhs


OP = testing.Op(
    F._mean,
    family="reduction",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    dtype_argument="dtype",
    attrs=[{"shrink": 0.25}],
    differentiable=["x"],
    reference=reference,
    map=map_step,
    combine=combine_step,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__mean(case):
    case.check()
