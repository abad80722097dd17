"""Tests of unfold, from specs/slicing/unfold.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dimension, size, step):
    windows = np.lib.stride_tricks.sliding_window_view(np.atleast_1d(x), size, dimension)
    axis = dimension % max(x.ndim, 1)
    return np.take(windows, np.arange(0, windows.shape[axis], step), axis) if x.ndim else windows[0]


OP = testing.Op(
    fw.unfold,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dimension": "Dim"},
    attrs=[
        {"size": 3, "step": 1},
        {"size": 2, "step": 2},
        {"size": 1, "step": 3},
        {"size": 0, "step": 2},
    ],
    shapes=[{"x": [7]}, {"x": [3, 5, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0], "dimension": 0, "size": 2, "step": 1},
            expect=[[1.0, 2.0], [2.0, 3.0]],
            grad={"x": [1.0, 2.0, 1.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_unfold(case):
    case.check()
