"""Tests of _ratio_or_zero, from specs/factorization/_ratio_or_zero.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y):
    return np.where((x == 0) & (y == 0), 0, x / y)


OP = testing.Op(
    F._ratio_or_zero,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0], "y": [0.0, 2.0]}, expect=[0.0, 0.5]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__ratio_or_zero(case):
    case.check()
