"""Tests of median, from specs/reduction/median.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, keepdim):
    lines, axis = (x.ravel(), 0) if dim is None or x.ndim == 0 else (x, dim)
    indices = np.take(np.argsort(lines, axis, kind="stable"), [(lines.shape[axis] - 1) // 2], axis)
    shape = np.sum(x, axis=dim, keepdims=keepdim).shape
    values = np.take_along_axis(lines, indices, axis).reshape(shape)
    return values if dim is None else (values, indices.reshape(shape))


OP = testing.Op(
    fw.median,
    family="composite",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric", "Int"],
    axes={"dim": "Dim"},
    several=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[4.0, 1.0, 3.0, 2.0], [5.0, 6.0, math.nan, math.nan]], "dim": 1},
            expect=[[2.0, math.nan], [3, 2]],
        ),
        testing.Example({"x": [2.0, 9.0, 2.0, 1.0]}, expect=2.0, grad={"x": [0.5, 0.0, 0.5, 0.0]}),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_median(case):
    case.check()
