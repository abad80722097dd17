"""Tests of linear, from specs/linalg/linear.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, weight, bias):
    return np.inner(x, weight) + (0 if bias is None else bias)


OP = testing.Op(
    fw.linear,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "weight": testing.Input("Float"),
        "bias": testing.Input("Float", optional=True),
    },
    results=["Float"],
    shapes=[
        {"x": [3, 4], "weight": [5, 4], "bias": [5]},
        {"x": [2, 3, 4], "weight": [5, 4]},
        {"x": [4], "weight": [5, 4], "bias": []},
        {"x": [3, 4], "weight": [4]},
    ],
    differentiable=["x", "weight", "bias"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0]], "weight": [[1.0, 0.0], [3.0, 4.0]], "bias": [10.0, 20.0]},
            expect=[[11.0, 31.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_linear(case):
    case.check()
