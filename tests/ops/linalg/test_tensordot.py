"""Tests of tensordot, from specs/linalg/tensordot.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b, dims):
    return np.tensordot(a, b, dims)


OP = testing.Op(
    fw.tensordot,
    family="composite",
    inputs={"a": testing.Input("Numeric"), "b": testing.Input("Numeric")},
    results=["Numeric"],
    attrs=[{}, {"dims": 0}, {"dims": ((-1, 1), (1, 0))}],
    shapes=[{"a": [2, 3, 4], "b": [3, 4, 5]}],
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example({"a": [[1.0, 2.0]], "b": [3.0, 4.0], "dims": 1}, expect=[11.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_tensordot(case):
    case.check()
