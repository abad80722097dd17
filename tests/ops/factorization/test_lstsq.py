"""Tests of lstsq, from specs/factorization/lstsq.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b, rcond):
    is_vector = b.ndim == 1 or b.shape == a.shape[:-1]
    sides = b[..., None] if is_vector else b
    x = np.linalg.pinv(a, rtol=rcond) @ sides
    rank = np.linalg.matrix_rank(a, rtol=rcond) if a.size else np.zeros(a.shape[:-2], int)
    residuals = (
        np.square(a @ x - sides).sum(-2)
        if a.shape[-2] > a.shape[-1] and np.all(rank == a.shape[-1])
        else np.zeros(0)
    )
    return x[..., 0] if is_vector else x, residuals, rank, np.linalg.svd(a, compute_uv=False)


def prepare_a(a, b, rcond):
    return a + 12 * np.eye(*a.shape[-2:]) * np.arange(1, a.shape[-1] + 1)


OP = testing.Op(
    fw.lstsq,
    family="composite",
    inputs={"a": testing.Input("Float", prepare=prepare_a), "b": testing.Input("Float")},
    results=["Float", "Float", "Int", "Float"],
    several=True,
    variations={"rcond": [0.25]},
    shapes=[{"a": [4, 3], "b": [4, 2]}, {"a": [2, 3, 5], "b": [2, 3]}],
    uses_epsilon=True,
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example({"a": [[3.0], [4.0]], "b": [7.0, 1.0]}, expect=[[1.0], [25.0], 1, [5.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_lstsq(case):
    case.check()
