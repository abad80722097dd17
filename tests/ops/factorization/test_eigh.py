"""Tests of eigh, from specs/factorization/eigh.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, UPLO):
    def signs(vectors):
        return (
            np.sign(np.take_along_axis(vectors, np.abs(vectors).argmax(-2)[..., None, :], -2))
            if vectors.size
            else np.ones(1)
        )

    values, vectors = np.linalg.eigh(x, UPLO)
    return values, vectors * signs(vectors)


def prepare_x(x, UPLO):
    return x + x.mT + 12 * np.diag(np.arange(x.shape[-1]))


OP = testing.Op(
    fw.eigh,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float", "Float"],
    several=True,
    variations={"UPLO": ["U"]},
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[3.0, 0.0], [0.0, 1.0]]}, expect=[[1.0, 3.0], [[0.0, 1.0], [1.0, 0.0]]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_eigh(case):
    case.check()
