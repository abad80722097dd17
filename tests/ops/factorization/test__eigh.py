"""Tests of _eigh, from specs/factorization/_eigh.toml. `framework.testing` says what they cover."""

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

    values, vectors = np.linalg.eigh(x)
    return values, vectors * signs(vectors)


def prepare_x(x):
    return x + x.mT + 12 * np.diag(np.arange(x.shape[-1]))


OP = testing.Op(
    F._eigh,
    family="custom",
    inputs={"x": testing.Input("Float", prepare=prepare_x)},
    results=["Float", "Float"],
    several=True,
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__eigh(case):
    case.check()
