"""Tests of take_along_dim, from specs/indexing/take_along_dim.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, indices, dim):
    return np.take(x, indices.ravel()) if dim is None else np.take_along_axis(x, indices, dim)


def prepare_indices(x, indices, dim):
    return indices.astype(int) % max(x.size if dim is None else (x.shape or (1,))[dim], 1)


OP = testing.Op(
    fw.take_along_dim,
    family="composite",
    inputs={"x": testing.Input("Kind"), "indices": testing.Input("Int", prepare=prepare_indices)},
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[{"x": [3, 4], "indices": [3, 4]}, {"x": [3, 1, 2], "indices": [1, 4, 2]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]], "indices": [[1]], "dim": 1}, expect=[[2.0], [4.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_take_along_dim(case):
    case.check()
