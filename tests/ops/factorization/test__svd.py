"""Tests of _svd, from specs/factorization/_svd.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x):
    def signs(vectors):
        return (
            np.sign(np.take_along_axis(vectors, np.abs(vectors).argmax(-2)[..., None, :], -2))
            if vectors.size
            else np.ones(1)
        )

    u, values, vh = np.linalg.svd(x, False)
    return u * signs(u), values, vh * np.atleast_2d(signs(u)).mT


def prepare_x(x):
    return x + 12 * np.eye(*x.shape[-2:]) * np.arange(1, x.shape[-1] + 1)


OP = testing.Op(
    F._svd,
    family="custom",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float", "Float", "Float"],
    several=True,
    shapes=[{"x": [4, 3]}, {"x": [2, 3, 5]}, {"x": [3, 3]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__svd(case):
    case.check()
