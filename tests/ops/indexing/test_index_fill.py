"""Tests of index_fill, from specs/indexing/index_fill.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, index, value):
    y = np.atleast_1d(x)
    np.moveaxis(y, dim, 0)[index] = value
    return y.reshape(x.shape)


def prepare_index(x, dim, index, value):
    return index.astype(int) % max((x.shape or (1,))[dim], 1)


OP = testing.Op(
    fw.index_fill,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "index": testing.Input("Int", prepare=prepare_index),
        "value": testing.Input("Kind"),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[{"x": [3, 4, 5], "index": [2], "value": []}, {"x": [6], "index": [4], "value": []}],
    differentiable=["x", "value"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0], "dim": 0, "index": [2, 0], "value": 9.0}, expect=[9.0, 2.0, 9.0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_index_fill(case):
    case.check()
