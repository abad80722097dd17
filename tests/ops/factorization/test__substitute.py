"""Tests of _substitute, from specs/factorization/_substitute.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(a, b, unit):
    N = a.shape[-2]
    return np.linalg.solve(np.tril(a, -1) + np.eye(N) if unit else np.tril(a), b)


def prepare_a(a, b, unit):
    return a + 12 * np.eye(*a.shape[-2:])


OP = testing.Op(
    F._substitute,
    family="loops",
    inputs={
        "a": testing.Input("Float", shape="..., N, N", prepare=prepare_a),
        "b": testing.Input("Float", shape="..., N, K"),
    },
    results=["Float"],
    result_shapes=["..., N, K"],
    attrs=[{"unit": False}, {"unit": True}],
    body="""
for k in range(K):
    for i in range(N):
        rest = b[i, k] - sum(a[i, j] * out[j, k] for j in range(i))
        out[i, k] = rest if unit else rest / a[i, i]
""",
    differentiable=["a", "b"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__substitute(case):
    case.check()
