"""Tests of _matmul, from specs/linalg/_matmul.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(a, b, transpose_a, transpose_b):
    return np.einsum("...ij,...jk->...ik", a.mT if transpose_a else a, b.mT if transpose_b else b)


OP = testing.Op(
    F._matmul,
    family="custom",
    inputs={"a": testing.Input("Numeric"), "b": testing.Input("Numeric")},
    results=["Numeric"],
    attrs=[
        {},
        {"transpose_a": True},
        {"transpose_b": True},
        {"transpose_a": True, "transpose_b": True},
    ],
    shapes=[{"a": [3, 4], "b": [4, 5]}, {"a": [2, 1, 3, 3], "b": [4, 3, 3]}],
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example(
            {"a": [[1.0, 2.0]], "b": [[3.0, 4.0]], "transpose_b": True}, expect=[[11.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__matmul(case):
    case.check()
