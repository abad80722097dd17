"""Tests of baddbmm, from specs/linalg/baddbmm.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x, batch1, batch2, beta, alpha):
    return alpha * (batch1 @ batch2) + (beta * x if beta else 0)


OP = testing.Op(
    fw.baddbmm,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "batch1": testing.Input("Float", shape="B, N, K"),
        "batch2": testing.Input("Float", shape="B, K, M"),
    },
    results=["Float"],
    result_shapes=["B, N, M"],
    attrs=[{}, {"beta": 0.5, "alpha": -2.0}, {"beta": 0.0}],
    shapes=[
        {"x": [3, 5], "batch1": [2, 3, 4], "batch2": [2, 4, 5]},
        {"x": [5], "batch1": [2, 3, 4], "batch2": [2, 4, 5]},
    ],
    differentiable=["x", "batch1", "batch2"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": 1.0, "batch1": [[[1.0, 2.0]]], "batch2": [[[3.0], [4.0]]]}, expect=[[[12.0]]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_baddbmm(case):
    case.check()
