"""Tests of select, from specs/slicing/select.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, index):
    return np.take(x, index, dim)


OP = testing.Op(
    fw.select,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{"index": 1}, {"index": -2}],
    shapes=[{"x": [3, 4, 2]}, {"x": [5]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]], "dim": 1, "index": -1}, expect=[2.0, 4.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_select(case):
    case.check()
