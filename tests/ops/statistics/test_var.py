"""Tests of var, from specs/statistics/var.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, correction, keepdim):
    return np.var(x, axis=dim, ddof=correction, keepdims=keepdim)


OP = testing.Op(
    fw.var,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    attrs=[{}, {"correction": 0}, {"correction": 0.5}],
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    by_rows=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 3.0, 5.0], [0.1, 0.1, 0.1]], "dim": 1},
            expect=[4.0, 0.0],
            grad={"x": [[-2.0, 0.0, 2.0], [0.0, 0.0, 0.0]]},
        ),
        testing.Example(
            {"x": [-400.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 400.0], "correction": 0}, expect=40000.0
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_var(case):
    case.check()
