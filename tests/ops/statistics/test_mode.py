"""Tests of mode, from specs/statistics/mode.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, keepdim):
    lines, axis = np.atleast_1d(x), dim if x.ndim else 0

    def last_of_commonest(line):
        values, counts = np.unique(line, return_counts=True)
        return np.flatnonzero(line == values[counts.argmax()])[-1:]

    indices = np.apply_along_axis(last_of_commonest, axis, lines)
    shape = np.sum(x, axis=dim if x.ndim else None, keepdims=keepdim).shape
    return np.take_along_axis(lines, indices, axis).reshape(shape), indices.reshape(shape)


OP = testing.Op(
    fw.mode,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind", "Int"],
    axes={"dim": "Dim"},
    several=True,
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [2.0, 7.0, 2.0, 1.0]}, expect=[2.0, 2]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_mode(case):
    case.check()
