"""Tests of _distances, from specs/linalg/_distances.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x1, x2, p):
    return np.linalg.norm(x1[..., :, None, :] - x2[..., None, :, :], p, -1)


OP = testing.Op(
    F._distances,
    family="loops",
    inputs={
        "x1": testing.Input("Float", shape="..., P, M"),
        "x2": testing.Input("Float", shape="..., R, M"),
    },
    results=["Float"],
    result_shapes=["..., P, R"],
    attrs=[{"p": 2}, {"p": 1}, {"p": 0}, {"p": math.inf}, {"p": 3}, {"p": 0.5}],
    body="""
def term(gap):
    if p == 2:
        return gap * gap
    if p == 1:
        return abs(gap)
    if p == 0:
        return nan if isnan(gap) else 1.0 if gap != 0 else 0.0
    return abs(gap) ** p if gap != 0 else 0.0

def root(total):
    if p == 0 or p == 1:
        return total
    if total == 0:
        return 0.0
    return sqrt(total) if p == 2 else total ** (1 / p)

for i, j in ndindex(P, R):
    if p == inf:
        out[i, j] = max(abs(x1[i, m] - x2[j, m]) for m in range(M)) if M > 0 else 0.0
    else:
        out[i, j] = root(sum(term(x1[i, m] - x2[j, m]) for m in range(M)))
""",
    differentiable=["x1", "x2"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__distances(case):
    case.check()
