"""Tests of scatter_add, from specs/indexing/scatter_add.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, index, src):
    result = np.atleast_1d(x)
    for place, position in np.ndenumerate(np.atleast_1d(index)):
        target = list(place)
        target[dim] = position
        result[tuple(target)] += np.atleast_1d(src)[place]
    return result.reshape(x.shape)


def prepare_index(x, dim, index, src):
    return index.astype(int) % max((x.shape or (1,))[dim], 1)


OP = testing.Op(
    fw.scatter_add,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "index": testing.Input("Int", prepare=prepare_index),
        "src": testing.Input("Kind"),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[
        {"x": [3, 4, 5], "index": [3, 4, 5], "src": [3, 4, 5]},
        {"x": [4, 3], "index": [2, 6], "src": [3, 7]},
        {"x": [4], "index": [7], "src": [7]},
    ],
    large=[{"x": [30001, 6], "index": [30001, 6], "src": [30001, 6]}],
    differentiable=["x", "src"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [0.0, 0.0, 1.0], "dim": 0, "index": [2, 0, 2], "src": [1.0, 2.0, 3.0]},
            expect=[2.0, 0.0, 5.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_scatter_add(case):
    case.check()
