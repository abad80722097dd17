"""Tests of tensor_split, from specs/slicing/tensor_split.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, indices_or_sections, dim):
    return tuple(np.array_split(x, indices_or_sections, dim))


OP = testing.Op(
    fw.tensor_split,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    several=True,
    attrs=[
        {"indices_or_sections": 3},
        {"indices_or_sections": (1, -1)},
        {"indices_or_sections": (3, 1, 9)},
    ],
    shapes=[{"x": [5, 4]}, {"x": [2]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0], "indices_or_sections": 2}, expect=[[1.0, 2.0], [3.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_tensor_split(case):
    case.check()
