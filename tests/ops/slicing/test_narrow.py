"""Tests of narrow, from specs/slicing/narrow.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, start, length):
    return np.take(x, np.arange(start, start + length), dim)


OP = testing.Op(
    fw.narrow,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{"start": 1, "length": 2}, {"start": -2, "length": 2}, {"start": 3, "length": 0}],
    shapes=[{"x": [3, 4, 5]}, {"x": [6]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0, 4.0], "dim": 0, "start": 1, "length": 2},
            expect=[2.0, 3.0],
            grad={"x": [0.0, 1.0, 1.0, 0.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_narrow(case):
    case.check()
