"""Tests of _mean_square, from specs/reduction/_mean_square.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, keepdim, divisor):
    return np.sum(x**2, axis=dim, keepdims=keepdim) / divisor


OP = testing.Op(
    F._mean_square,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    attrs=[{"divisor": 7.0}, {"divisor": 0.5}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__mean_square(case):
    case.check()
