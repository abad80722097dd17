"""Tests of mm, from specs/linalg/mm.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x, mat2):
    return x @ mat2


OP = testing.Op(
    fw.mm,
    family="composite",
    inputs={
        "x": testing.Input("Numeric", shape="N, K"),
        "mat2": testing.Input("Numeric", shape="K, M"),
    },
    results=["Numeric"],
    result_shapes=["N, M"],
    differentiable=["x", "mat2"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0]], "mat2": [[3.0], [4.0]]}, expect=[[11.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_mm(case):
    case.check()
