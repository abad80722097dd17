"""Tests of addmm, from specs/linalg/addmm.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x, mat1, mat2, beta, alpha):
    return alpha * (mat1 @ mat2) + (beta * x if beta else 0)


OP = testing.Op(
    fw.addmm,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "mat1": testing.Input("Float", shape="N, K"),
        "mat2": testing.Input("Float", shape="K, M"),
    },
    results=["Float"],
    result_shapes=["N, M"],
    attrs=[{}, {"beta": 0.5, "alpha": -2.0}, {"beta": 0.0}],
    shapes=[
        {"x": [3, 5], "mat1": [3, 4], "mat2": [4, 5]},
        {"x": [5], "mat1": [3, 4], "mat2": [4, 5]},
    ],
    differentiable=["x", "mat1", "mat2"],
    reference=reference,
    examples=[
        testing.Example({"x": 1.0, "mat1": [[1.0, 2.0]], "mat2": [[3.0], [4.0]]}, expect=[[12.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_addmm(case):
    case.check()
