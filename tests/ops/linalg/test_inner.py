"""Tests of inner, from specs/linalg/inner.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, other):
    return np.inner(x, other)


OP = testing.Op(
    fw.inner,
    family="composite",
    inputs={"x": testing.Input("Numeric"), "other": testing.Input("Numeric")},
    results=["Numeric"],
    shapes=[{"x": [2, 3, 4], "other": [5, 4]}, {"x": [], "other": [3]}],
    differentiable=["x", "other"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "other": [[3.0, 4.0]]}, expect=[11.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_inner(case):
    case.check()
