"""Tests of chunk, from specs/slicing/chunk.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, chunks, dim):
    size = int(np.ceil(x.shape[dim] / chunks))
    return tuple(np.split(x, np.arange(size, x.shape[dim], size) if size else chunks, dim))


OP = testing.Op(
    fw.chunk,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    several=True,
    attrs=[{"chunks": 2}, {"chunks": 4}],
    shapes=[{"x": [6, 5]}, {"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0, 3.0], "chunks": 2}, expect=[[1.0, 2.0], [3.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_chunk(case):
    case.check()
