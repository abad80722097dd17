"""Tests of nansum, from specs/statistics/nansum.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x, dim, keepdim, dtype):
    return np.nansum(x, axis=dim, keepdims=keepdim)


def map_step(x, dim, keepdim, dtype):
    return F.where(x.isnan(), 0, x)


def combine_step(lhs, rhs, x, dim, keepdim, dtype):
    return lhs + rhs


OP = testing.Op(
    fw.nansum,
    family="reduction",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    dtype_argument="dtype",
    differentiable=["x"],
    reference=reference,
    map=map_step,
    combine=combine_step,
    examples=[
        testing.Example({"x": [1.0, math.nan, 2.0]}, expect=3.0, grad={"x": [1.0, 0.0, 1.0]}),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_nansum(case):
    case.check()
