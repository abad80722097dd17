"""Tests of _pivots, from specs/factorization/_pivots.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(x):
    N = x.shape[-2]
    y = np.zeros(x.shape[:-1])
    for place in np.ndindex(x.shape[:-2] if N else (0,)):
        factors, swaps = scipy.linalg.lu_factor(x[place], check_finite=False)
        y[place] = np.diag(factors) * np.where(swaps == np.arange(N), 1, -1)
    return y


OP = testing.Op(
    F._pivots,
    family="loops",
    inputs={"x": testing.Input("Float", shape="..., N, N")},
    results=["Float"],
    result_shapes=["..., N"],
    body="""
a = zeros(N, N)
row = zeros(N)
for i, j in ndindex(N, N):
    a[i, j] = x[i, j]
for k in range(N):
    best = k
    for i in range(k + 1, N):
        if abs(a[i, k]) > abs(a[best, k]) or isnan(a[i, k]):
            best = i
    for j in range(N):
        row[j] = a[best, j]
    for j in range(N):
        a[best, j] = a[k, j]
    out[k] = row[k] if best == k else -row[k]
    for i in range(k + 1, N):
        factor = a[i, k] / row[k] if row[k] != 0 else 0.0
        for j in range(k + 1, N):
            a[i, j] -= factor * row[j]
""",
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__pivots(case):
    case.check()
