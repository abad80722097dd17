"""Tests of one_hot, from specs/indexing/one_hot.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Int


def reference(x, num_classes):
    return np.eye(x.max() + 1 if num_classes == -1 else num_classes, dtype=int)[x]


def result_dtype(x, num_classes):
    return Int


OP = testing.Op(
    fw.one_hot,
    family="composite",
    inputs={"x": testing.Input("Int", domain=(0, 5))},
    results=["Int"],
    attrs=[{}, {"num_classes": 7}],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"x": [2, 0]}, expect=[[0, 0, 1], [1, 0, 0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_one_hot(case):
    case.check()
