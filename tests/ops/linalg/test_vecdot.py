"""Tests of vecdot, from specs/linalg/vecdot.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y, dim):
    return np.sum(x * y, dim if (x * y).ndim else None)


OP = testing.Op(
    fw.vecdot,
    family="composite",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Float"],
    attrs=[{}, {"dim": 0}],
    shapes=[{"x": [2, 3, 4], "y": [3, 4]}, {"x": [5], "y": [5]}],
    by_rows=True,
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "y": [[3.0, 4.0]]}, expect=[11.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_vecdot(case):
    case.check()
