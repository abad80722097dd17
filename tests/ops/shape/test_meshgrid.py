"""Tests of meshgrid, from specs/shape/meshgrid.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(tensors, indexing):
    return tuple(np.meshgrid(*tensors, indexing=indexing))


OP = testing.Op(
    fw.meshgrid,
    family="composite",
    inputs={"tensors": testing.Input("Kind", many=True)},
    results=["Kind"],
    several=True,
    attrs=[{"indexing": "ij"}, {"indexing": "xy"}],
    shapes=[{"tensors": [[2], [3], [4]]}, {"tensors": [[3]]}, {"tensors": [[], [2]]}],
    differentiable=["tensors"],
    reference=reference,
    examples=[
        testing.Example({"tensors": [[1.0, 2.0], [3.0]]}, expect=[[[1.0], [2.0]], [[3.0], [3.0]]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_meshgrid(case):
    case.check()
