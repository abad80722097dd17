"""Tests of nanmean, from specs/statistics/nanmean.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, keepdim, dtype):
    return np.nansum(x, axis=dim, keepdims=keepdim) / np.sum(
        ~np.isnan(x), axis=dim, keepdims=keepdim
    )


OP = testing.Op(
    fw.nanmean,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    dtype_argument="dtype",
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, math.nan, 2.0]}, expect=1.5, grad={"x": [0.5, 0.0, 0.5]}),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_nanmean(case):
    case.check()
