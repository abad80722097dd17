"""Tests of cat, from specs/slicing/cat.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(tensors, dim):
    return np.concatenate(tensors, dim)


OP = testing.Op(
    fw.cat,
    family="custom",
    inputs={"tensors": testing.Input("Kind", many=True)},
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[
        {"tensors": [[2, 3], [2, 3]]},
        {"tensors": [[2, 1, 4], [2, 3, 4], [2, 0, 4]]},
        {"tensors": [[5]]},
    ],
    large=[{"tensors": [[3, 50001], [3, 50001]]}, {"tensors": [[600, 301], [0, 301], [500, 301]]}],
    differentiable=["tensors"],
    reference=reference,
    examples=[
        testing.Example({"tensors": [[1.0], [2.0, 3.0]]}, expect=[1.0, 2.0, 3.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cat(case):
    case.check()
