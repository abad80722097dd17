"""Tests of pairwise_distance, from specs/linalg/pairwise_distance.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x1, x2, p, eps, keepdim):
    return np.linalg.vector_norm(
        np.atleast_1d(x1 - x2 + eps), axis=-1, keepdims=keepdim and max(x1.ndim, x2.ndim) > 0, ord=p
    )


OP = testing.Op(
    fw.pairwise_distance,
    family="composite",
    inputs={"x1": testing.Input("Float"), "x2": testing.Input("Float")},
    results=["Float"],
    attrs=[{}, {"p": 3.0, "eps": 0.5, "keepdim": True}],
    shapes=[{"x1": [3, 4], "x2": [3, 4]}, {"x1": [2, 3, 4], "x2": [4]}],
    differentiable=["x1", "x2"],
    reference=reference,
    examples=[
        testing.Example({"x1": [[3.0, 4.0]], "x2": [[0.0, 0.0]], "eps": 0.0}, expect=[5.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_pairwise_distance(case):
    case.check()
