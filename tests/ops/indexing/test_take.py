"""Tests of take, from specs/indexing/take.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, index):
    return np.take(x, index)


def prepare_index(x, index):
    return index.astype(int) % max(x.size, 1)


OP = testing.Op(
    fw.take,
    family="composite",
    inputs={"x": testing.Input("Kind"), "index": testing.Input("Int", prepare=prepare_index)},
    results=["Kind"],
    shapes=[{"x": [3, 4], "index": [2, 5]}, {"x": [5], "index": []}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]], "index": [3, 0]}, expect=[4.0, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_take(case):
    case.check()
