"""Tests of cholesky_solve, from specs/factorization/cholesky_solve.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(b, factor, upper):
    lower = np.tril(factor.mT if upper else factor)
    return np.linalg.solve(lower @ lower.mT, b)


def prepare_factor(b, factor, upper):
    return factor + 12 * np.eye(*factor.shape[-2:])


OP = testing.Op(
    fw.cholesky_solve,
    family="composite",
    inputs={"b": testing.Input("Float"), "factor": testing.Input("Float", prepare=prepare_factor)},
    results=["Float"],
    variations={"upper": [True]},
    shapes=[{"b": [3, 2], "factor": [3, 3]}, {"b": [2, 4, 3], "factor": [4, 4]}],
    differentiable=["b", "factor"],
    reference=reference,
    examples=[
        testing.Example(
            {"b": [[8.0], [12.0]], "factor": [[2.0, 0.0], [1.0, 3.0]]},
            expect=[[1.555555556], [0.888888889]],
            atol=1e-09,
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cholesky_solve(case):
    case.check()
