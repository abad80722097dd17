"""Tests of hstack, from specs/slicing/hstack.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(tensors):
    return np.hstack(tensors)


OP = testing.Op(
    fw.hstack,
    family="composite",
    inputs={"tensors": testing.Input("Kind", many=True)},
    results=["Kind"],
    shapes=[{"tensors": [[3, 2, 2], [3, 4, 2]]}, {"tensors": [[3], [], [2]]}],
    differentiable=["tensors"],
    reference=reference,
    examples=[
        testing.Example(
            {"tensors": [[[1.0], [2.0]], [[3.0], [4.0]]]}, expect=[[1.0, 3.0], [2.0, 4.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_hstack(case):
    case.check()
