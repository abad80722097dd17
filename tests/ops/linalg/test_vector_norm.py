"""Tests of vector_norm, from specs/linalg/vector_norm.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, ord, dim, keepdim, dtype):
    return np.linalg.vector_norm(np.atleast_1d(x), axis=dim, keepdims=keepdim, ord=ord)


OP = testing.Op(
    fw.vector_norm,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    dtype_argument="dtype",
    attrs=[
        {},
        {"ord": 1},
        {"ord": math.inf},
        {"ord": -math.inf},
        {"ord": 0},
        {"ord": 3},
        {"ord": 0.5},
        {"ord": -2},
    ],
    by_rows=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[300.0, -400.0], [0.0, 0.0]], "dim": 1},
            expect=[500.0, 0.0],
            grad={"x": [[0.6, -0.8], [0.0, 0.0]]},
        ),
        testing.Example(
            {"x": [3.0, -3.0, 1.0], "ord": math.inf}, expect=3.0, grad={"x": [0.5, -0.5, 0.0]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_vector_norm(case):
    case.check()
