"""Tests of matrix_norm, from specs/linalg/matrix_norm.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, ord, dim, keepdim):
    return np.linalg.norm(x, ord, dim, keepdim)


OP = testing.Op(
    fw.matrix_norm,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[
        {},
        {"ord": "nuc"},
        {"ord": 2.0, "keepdim": True},
        {"ord": -1.0, "dim": (1, 0)},
        {"ord": math.inf},
    ],
    shapes=[{"x": [3, 4]}, {"x": [2, 4, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[3.0, 0.0], [0.0, 4.0]]}, expect=5.0),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_matrix_norm(case):
    case.check()
