"""Tests of eigvalsh, from specs/factorization/eigvalsh.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, UPLO):
    return np.linalg.eigvalsh(x, UPLO)


def prepare_x(x, UPLO):
    return x + x.mT + 12 * np.diag(np.arange(x.shape[-1]))


OP = testing.Op(
    fw.eigvalsh,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float"],
    variations={"UPLO": ["U"]},
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[2.0, 1.0], [1.0, 2.0]]}, expect=[1.0, 3.0]),
        testing.Example(
            {"x": [[2.0, 0.0], [0.0, 2.0]]}, expect=[2.0, 2.0], grad={"x": [[1.0, 0.0], [0.0, 1.0]]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_eigvalsh(case):
    case.check()
