"""Tests of index_add, from specs/indexing/index_add.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, index, source, alpha):
    result = np.atleast_1d(x)
    for position, row in zip(
        np.atleast_1d(index), np.moveaxis(np.atleast_1d(source), dim, 0), strict=True
    ):
        np.moveaxis(result, dim, 0)[position] += row if alpha == 1 else alpha * row
    return result.reshape(x.shape)


def prepare_index(x, dim, index, source, alpha):
    return index.astype(int) % max((x.shape or (1,))[dim], 1)


OP = testing.Op(
    fw.index_add,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "index": testing.Input("Int", prepare=prepare_index),
        "source": testing.Input("Kind"),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{}, {"alpha": 2}],
    shapes=[
        {"x": [3, 4, 5], "index": [6], "source": [3, 6, 5]},
        {"x": [4, 4], "index": [4], "source": [4, 4]},
        {"x": [4], "index": [7], "source": [7]},
    ],
    differentiable=["x", "source"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[0.0, 0.0], [1.0, 1.0]],
                "dim": 0,
                "index": [1, 1],
                "source": [[1.0, 2.0], [3.0, 4.0]],
            },
            expect=[[0.0, 0.0], [5.0, 7.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_index_add(case):
    case.check()
