"""Tests of index_select, from specs/indexing/index_select.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, index):
    return np.take(x, np.atleast_1d(index).astype(int), dim) if x.ndim else x


def prepare_index(x, dim, index):
    return index.astype(int) % max((x.shape or (1,))[dim], 1)


OP = testing.Op(
    fw.index_select,
    family="composite",
    inputs={"x": testing.Input("Kind"), "index": testing.Input("Int", prepare=prepare_index)},
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[{"x": [3, 4, 5], "index": [6]}, {"x": [4], "index": [7]}, {"x": [3, 2], "index": []}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [5.0, 6.0, 7.0], "dim": 0, "index": [1, 1, 1, 0]},
            expect=[6.0, 6.0, 6.0, 5.0],
            grad={"x": [1.0, 3.0, 0.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_index_select(case):
    case.check()
