"""Tests of argwhere, from specs/indexing/argwhere.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.argwhere(x)


def prepare_x(x):
    return np.where(x > 0, x, np.zeros_like(x))


OP = testing.Op(
    fw.argwhere,
    family="composite",
    inputs={"x": testing.Input("Kind", prepare=prepare_x)},
    results=["Int"],
    shapes=[{"x": [3, 4]}, {"x": [6]}],
    reference=reference,
    examples=[
        testing.Example({"x": [[0.0, 2.0], [3.0, 0.0]]}, expect=[[0, 1], [1, 0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_argwhere(case):
    case.check()
