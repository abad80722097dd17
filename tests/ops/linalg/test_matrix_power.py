"""Tests of matrix_power, from specs/linalg/matrix_power.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, n):
    return np.linalg.matrix_power(x, n)


def prepare_x(x, n):
    return x + 12 * np.eye(*x.shape[-2:])


OP = testing.Op(
    fw.matrix_power,
    family="composite",
    inputs={"x": testing.Input("Numeric", prepare=prepare_x)},
    results=["Numeric"],
    attrs=[{"n": 3}, {"n": 0}, {"n": 1}, {"n": -2}],
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 1.0], [0.0, 1.0]], "n": 5}, expect=[[1.0, 5.0], [0.0, 1.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_matrix_power(case):
    case.check()
