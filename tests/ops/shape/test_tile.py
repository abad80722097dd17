"""Tests of tile, from specs/shape/tile.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dims):
    return np.tile(x, dims)


OP = testing.Op(
    fw.tile,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"dims": (2,)}, {"dims": (2, 1, 3)}, {"dims": (0, 1)}],
    shapes=[{"x": [3, 4]}, {"x": [5]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0], [2.0]], "dims": (2,)}, expect=[[1.0, 1.0], [2.0, 2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_tile(case):
    case.check()
