"""Tests of bmm, from specs/linalg/bmm.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x, mat2):
    return x @ mat2


OP = testing.Op(
    fw.bmm,
    family="composite",
    inputs={
        "x": testing.Input("Numeric", shape="B, N, K"),
        "mat2": testing.Input("Numeric", shape="B, K, M"),
    },
    results=["Numeric"],
    result_shapes=["B, N, M"],
    differentiable=["x", "mat2"],
    reference=reference,
    examples=[
        testing.Example({"x": [[[1.0, 2.0]]], "mat2": [[[3.0], [4.0]]]}, expect=[[[11.0]]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_bmm(case):
    case.check()
