"""Tests of svd, from specs/factorization/svd.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, full_matrices):
    def signs(vectors):
        return (
            np.sign(np.take_along_axis(vectors, np.abs(vectors).argmax(-2)[..., None, :], -2))
            if vectors.size
            else np.ones(1)
        )

    def completed(columns):
        whole = np.linalg.qr(columns, "complete").Q
        return (
            np.concatenate([columns, whole[..., columns.shape[-1] :]], -1)
            if full_matrices
            else columns
        )

    u, values, vh = np.linalg.svd(x, False)
    return completed(u * signs(u)), values, completed(vh.mT * signs(u)).mT


def prepare_x(x, full_matrices):
    return x + 12 * np.eye(*x.shape[-2:]) * np.arange(1, x.shape[-1] + 1)


OP = testing.Op(
    fw.svd,
    family="composite",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float", "Float", "Float"],
    several=True,
    attrs=[{"full_matrices": False}],
    shapes=[{"x": [4, 3]}, {"x": [2, 3, 5]}, {"x": [3, 3]}],
    surrogate=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[0.0, 2.0], [3.0, 0.0]]},
            expect=[[[0.0, 1.0], [1.0, 0.0]], [3.0, 2.0], [[1.0, 0.0], [0.0, 1.0]]],
        ),
        testing.Example({"x": [[3.0], [4.0]]}, expect=[[[0.6, -0.8], [0.8, 0.6]], [5.0], [[1.0]]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_svd(case):
    case.check()
