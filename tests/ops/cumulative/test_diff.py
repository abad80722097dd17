"""Tests of diff, from specs/cumulative/diff.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, n, dim, prepend, append):
    ends = {
        name: part for name, part in [("prepend", prepend), ("append", append)] if part is not None
    }
    return np.diff(x, n, dim, **ends)


OP = testing.Op(
    fw.diff,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "prepend": testing.Input("Kind", optional=True),
        "append": testing.Input("Kind", optional=True),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{}, {"n": 2}, {"n": 0}, {"n": 9}],
    shapes=[
        {"x": [3, 4, 5]},
        {"x": [6], "prepend": [2], "append": [1]},
        {"x": [3, 4], "append": [3, 2]},
    ],
    differentiable=["x", "prepend", "append"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 4.0, 9.0, 16.0]}, expect=[3.0, 5.0, 7.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_diff(case):
    case.check()
