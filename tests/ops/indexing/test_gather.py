"""Tests of gather, from specs/indexing/gather.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, index):
    result = np.empty(index.shape or (1,), x.dtype)
    for place, position in np.ndenumerate(np.atleast_1d(index)):
        source = list(place)
        source[dim] = position
        result[place] = np.atleast_1d(x)[tuple(source)]
    return result.reshape(index.shape)


def prepare_index(x, dim, index):
    return index.astype(int) % max((x.shape or (1,))[dim], 1)


OP = testing.Op(
    fw.gather,
    family="composite",
    inputs={"x": testing.Input("Kind"), "index": testing.Input("Int", prepare=prepare_index)},
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[
        {"x": [3, 4, 5], "index": [3, 4, 5]},
        {"x": [4, 3], "index": [2, 6]},
        {"x": [], "index": [2]},
    ],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]], "dim": 1, "index": [[0, 0], [-1, 0]]},
            expect=[[1.0, 1.0], [4.0, 3.0]],
            grad={"x": [[2.0, 0.0], [1.0, 1.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_gather(case):
    case.check()
