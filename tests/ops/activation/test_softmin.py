"""Tests of softmin, from specs/activation/softmin.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, dim, dtype):
    return scipy.special.softmax(-x, axis=dim)


OP = testing.Op(
    fw.softmin,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    dtype_argument="dtype",
    by_rows=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 0.0, math.inf], "dim": 0}, expect=[0.5, 0.5, 0.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_softmin(case):
    case.check()
