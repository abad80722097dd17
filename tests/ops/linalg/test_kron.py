"""Tests of kron, from specs/linalg/kron.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, other):
    return np.kron(x, other)


OP = testing.Op(
    fw.kron,
    family="composite",
    inputs={"x": testing.Input("Numeric"), "other": testing.Input("Numeric")},
    results=["Numeric"],
    shapes=[{"x": [2, 3], "other": [4, 2]}, {"x": [3], "other": [2, 1, 2]}],
    differentiable=["x", "other"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "other": [3.0, 4.0]}, expect=[3.0, 4.0, 6.0, 8.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_kron(case):
    case.check()
