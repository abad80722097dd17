"""Tests of outer, from specs/linalg/outer.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b):
    return np.outer(a, b)


OP = testing.Op(
    fw.outer,
    family="composite",
    inputs={"a": testing.Input("Numeric"), "b": testing.Input("Numeric")},
    results=["Numeric"],
    shapes=[{"a": [3], "b": [5]}],
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example({"a": [1.0, 2.0], "b": [3.0, 4.0]}, expect=[[3.0, 4.0], [6.0, 8.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_outer(case):
    case.check()
