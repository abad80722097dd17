"""Tests of cross, from specs/linalg/cross.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b, dim):
    return np.cross(a, b, axis=dim)


OP = testing.Op(
    fw.cross,
    family="composite",
    inputs={"a": testing.Input("Numeric"), "b": testing.Input("Numeric")},
    results=["Numeric"],
    axes={"dim": "Dim"},
    shapes=[{"a": [4, 3], "b": [4, 3]}, {"a": [3, 1, 3], "b": [3, 2, 3]}, {"a": [3], "b": [3]}],
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example({"a": [1.0, 0.0, 0.0], "b": [0.0, 1.0, 0.0]}, expect=[0.0, 0.0, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cross(case):
    case.check()
