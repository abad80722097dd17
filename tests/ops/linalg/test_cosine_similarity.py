"""Tests of cosine_similarity, from specs/linalg/cosine_similarity.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x1, x2, dim, eps):
    a, b = np.broadcast_arrays(x1, x2)
    lengths = [np.maximum(np.linalg.norm(each, axis=dim), eps) for each in (a, b)]
    return np.sum(a * b, dim) / lengths[0] / lengths[1]


OP = testing.Op(
    fw.cosine_similarity,
    family="composite",
    inputs={"x1": testing.Input("Float"), "x2": testing.Input("Float")},
    results=["Float"],
    attrs=[{"eps": 1e-08}, {"dim": 0}, {"dim": -1}],
    shapes=[{"x1": [3, 4], "x2": [3, 4]}, {"x1": [3, 4], "x2": [2, 1, 4]}],
    differentiable=["x1", "x2"],
    reference=reference,
    examples=[
        testing.Example(
            {"x1": [[3.0, 4.0], [0.0, 0.0]], "x2": [[1.0, 0.0], [1.0, 0.0]]}, expect=[0.6, 0.0]
        ),
        testing.Example({"x1": [[0.5, 0.0]], "x2": [[4.0, 0.0]], "eps": 2.0}, expect=[0.25]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cosine_similarity(case):
    case.check()
