"""Tests of softmax, from specs/activation/softmax.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, dim, dtype):
    return scipy.special.softmax(x, axis=dim)


OP = testing.Op(
    fw.softmax,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    dtype_argument="dtype",
    shapes=[{"x": [3, 4, 5]}, {"x": [3, 70]}],
    by_rows=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1000.0, 1000.0, -math.inf], [-math.inf, -math.inf, -math.inf]], "dim": 1},
            expect=[[0.5, 0.5, 0.0], [math.nan, math.nan, math.nan]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_softmax(case):
    case.check()
