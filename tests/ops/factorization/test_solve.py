"""Tests of solve, from specs/factorization/solve.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b, left):
    inverse = np.linalg.pinv(a)
    if b.ndim == 1 or b.shape == a.shape[:-1]:
        return (inverse @ b[..., None])[..., 0]
    return inverse @ b if left else b @ inverse


def prepare_a(a, b, left):
    return a + 12 * np.eye(a.shape[-1])[::-1]


OP = testing.Op(
    fw.solve,
    family="composite",
    inputs={"a": testing.Input("Float", prepare=prepare_a), "b": testing.Input("Float")},
    results=["Float"],
    attrs=[{}, {"left": False}],
    shapes=[
        {"a": [3, 3], "b": [3, 2]},
        {"a": [2, 3, 3], "b": [4, 1, 3, 3]},
        {"a": [2, 3, 3], "b": [3]},
        {"a": [2, 3, 3], "b": [2, 3]},
        {"a": [3, 3], "b": [2, 4, 3]},
    ],
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example({"a": [[2.0, 0.0], [1.0, 1.0]], "b": [2.0, 4.0]}, expect=[1.0, 3.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_solve(case):
    case.check()
