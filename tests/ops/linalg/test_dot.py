"""Tests of dot, from specs/linalg/dot.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b):
    return np.sum(a * b)


OP = testing.Op(
    fw.dot,
    family="composite",
    inputs={"a": testing.Input("Numeric"), "b": testing.Input("Numeric")},
    results=["Numeric"],
    shapes=[{"a": [5], "b": [5]}],
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example({"a": [1.0, 2.0], "b": [3.0, 4.0]}, expect=11.0),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_dot(case):
    case.check()
