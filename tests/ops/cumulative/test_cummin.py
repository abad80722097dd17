"""Tests of cummin, from specs/cumulative/cummin.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim):
    def indices(line):
        return np.array([end - np.argmin(line[end::-1]) for end in range(len(line))], int)

    lines = np.atleast_1d(x)
    return np.minimum.accumulate(lines, axis=dim), np.apply_along_axis(indices, dim, lines)


OP = testing.Op(
    fw.cummin,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind", "Int"],
    axes={"dim": "Dim"},
    several=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [2.0, 3.0, 2.0, 0.0, math.nan, 7.0], "dim": 0},
            expect=[[2.0, 2.0, 2.0, 0.0, math.nan, math.nan], [0, 0, 2, 3, 4, 4]],
            grad={"x": [2.0, 0.0, 1.0, 1.0, 2.0, 0.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cummin(case):
    case.check()
