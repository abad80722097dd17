"""Tests of matrix_exp, from specs/linalg/matrix_exp.toml. `framework.testing` says what they cover."""

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x):
    return scipy.linalg.expm(x)


OP = testing.Op(
    fw.matrix_exp,
    family="composite",
    inputs={"x": testing.Input("Float", domain=(-4.0, 4.0))},
    results=["Float"],
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[0.0, 2.0], [0.0, 0.0]]}, expect=[[1.0, 2.0], [0.0, 1.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_matrix_exp(case):
    case.check()
