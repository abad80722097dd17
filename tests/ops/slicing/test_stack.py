"""Tests of stack, from specs/slicing/stack.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(tensors, dim):
    return np.stack(tensors, dim)


OP = testing.Op(
    fw.stack,
    family="composite",
    inputs={"tensors": testing.Input("Kind", many=True)},
    results=["Kind"],
    axes={"dim": "NewDim"},
    shapes=[{"tensors": [[2, 4], [2, 4], [2, 4]]}, {"tensors": [[5]]}],
    differentiable=["tensors"],
    reference=reference,
    examples=[
        testing.Example(
            {"tensors": [[1.0, 2.0], [3.0, 4.0]], "dim": 1}, expect=[[1.0, 3.0], [2.0, 4.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_stack(case):
    case.check()
