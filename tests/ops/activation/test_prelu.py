"""Tests of prelu, from specs/activation/prelu.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, weight):
    return np.maximum(x, 0) + (np.minimum(x, 0).T * weight.reshape(-1, *[1] * (x.ndim > 1))).T


OP = testing.Op(
    fw.prelu,
    family="composite",
    inputs={"x": testing.Input("Float"), "weight": testing.Input("Float")},
    results=["Float"],
    shapes=[
        {"x": [2, 3, 4], "weight": [3]},
        {"x": [5], "weight": [1]},
        {"x": [2, 3], "weight": []},
    ],
    differentiable=["x", "weight"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[-2.0, -2.0], [0.0, 3.0]], "weight": [0.5, 0.25]},
            expect=[[-1.0, -0.5], [0.0, 3.0]],
            grad={"x": [[0.5, 0.25], [0.5, 1.0]], "weight": [-2.0, -2.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_prelu(case):
    case.check()
