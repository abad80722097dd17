"""Tests of _square_sum, from specs/reduction/_square_sum.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, keepdim, divisor, shrink, dtype):
    return np.sum(x**2, axis=dim, keepdims=keepdim) / divisor


def map_step(x, dim, keepdim, divisor, shrink, dtype):
    return (x * shrink).square()


def combine_step(lhs, rhs, x, dim, keepdim, divisor, shrink, dtype):
    return lhs + rhs


OP = testing.Op(
    F._square_sum,
    family="reduction",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    dtype_argument="dtype",
    attrs=[{"divisor": 3.0}, {"divisor": 3.0, "shrink": 0.25}],
    differentiable=["x"],
    reference=reference,
    map=map_step,
    combine=combine_step,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__square_sum(case):
    case.check()
