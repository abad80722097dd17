"""Tests of mv, from specs/linalg/mv.toml. `framework.testing` says what they cover."""

import pytest

import framework as fw
from framework import testing


def reference(x, vec):
    return x @ vec


OP = testing.Op(
    fw.mv,
    family="composite",
    inputs={
        "x": testing.Input("Numeric", shape="N, K"),
        "vec": testing.Input("Numeric", shape="K"),
    },
    results=["Numeric"],
    result_shapes=["N"],
    differentiable=["x", "vec"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0]], "vec": [3.0, 4.0]}, expect=[11.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_mv(case):
    case.check()
