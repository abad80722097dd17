"""Tests of cholesky, from specs/factorization/cholesky.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, upper):
    return np.linalg.cholesky(x, upper=upper)


def prepare_x(x, upper):
    return x @ x.mT + 8 * np.eye(x.shape[-1])


OP = testing.Op(
    fw.cholesky,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float"],
    variations={"upper": [True]},
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[4.0, 2.0], [2.0, 10.0]]}, expect=[[2.0, 0.0], [1.0, 3.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cholesky(case):
    case.check()
