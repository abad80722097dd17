"""Tests of log_softmax, from specs/activation/log_softmax.toml. `framework.testing` says what they cover."""

import math

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, dim, dtype):
    return scipy.special.log_softmax(x, axis=dim)


OP = testing.Op(
    fw.log_softmax,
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
            {"x": [1000.0, 0.0, -math.inf], "dim": 0},
            expect=[0.0, -1000.0, -math.inf],
            grad={"x": [-2.0, 1.0, 1.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_log_softmax(case):
    case.check()
