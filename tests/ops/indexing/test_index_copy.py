"""Tests of index_copy, from specs/indexing/index_copy.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, index, source):
    y = np.atleast_1d(x)
    for position, row in zip(
        np.atleast_1d(index), np.moveaxis(np.atleast_1d(source), dim, 0), strict=True
    ):
        np.moveaxis(y, dim, 0)[position] = row
    return y.reshape(x.shape)


def prepare_index(x, dim, index, source):
    return np.arange(index.size)[::-1].reshape(index.shape) % max((x.shape or (1,))[dim], 1)


OP = testing.Op(
    fw.index_copy,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "index": testing.Input("Int", prepare=prepare_index),
        "source": testing.Input("Kind"),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[
        {"x": [3, 4, 5], "index": [2], "source": [3, 2, 5]},
        {"x": [6], "index": [4], "source": [4]},
    ],
    differentiable=["x", "source"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0], "dim": 0, "index": [2, 0], "source": [8.0, 9.0]},
            expect=[9.0, 2.0, 8.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_index_copy(case):
    case.check()
