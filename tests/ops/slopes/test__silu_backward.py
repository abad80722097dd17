"""Tests of _silu_backward, from specs/slopes/_silu_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(slope, x):
    return slope * (scipy.special.expit(x) + x / (2 * np.cosh(x / 2)) ** 2)


OP = testing.Op(
    F._silu_backward,
    family="elementwise",
    inputs={"slope": testing.Input("Float"), "x": testing.Input("Float")},
    results=["Float"],
    differentiable=["slope", "x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__silu_backward(case):
    case.check()
