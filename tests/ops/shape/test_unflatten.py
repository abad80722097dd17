"""Tests of unflatten, from specs/shape/unflatten.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, sizes):
    shape = list(x.shape)
    shape[dim % x.ndim : dim % x.ndim + 1] = np.empty(x.shape[dim]).reshape(sizes).shape
    return x.reshape(shape)


OP = testing.Op(
    fw.unflatten,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{"sizes": (2, 3)}, {"sizes": (-1, 2, 1)}],
    shapes=[{"x": [6, 4, 6]}, {"x": [6]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0, 4.0], "dim": 0, "sizes": (2, -1)}, expect=[[1.0, 2.0], [3.0, 4.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_unflatten(case):
    case.check()
