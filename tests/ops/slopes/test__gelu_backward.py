"""Tests of _gelu_backward, from specs/slopes/_gelu_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(slope, x, approximate):
    nudged = x + 1e-20j
    rough = nudged * (1 + np.tanh(np.sqrt(2 / np.pi) * (nudged + 0.044715 * nudged**3))) / 2
    exact = scipy.special.ndtr(x) + x * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)
    return slope * (rough.imag * 1e20 if approximate == "tanh" else exact)


OP = testing.Op(
    F._gelu_backward,
    family="elementwise",
    inputs={"slope": testing.Input("Float"), "x": testing.Input("Float")},
    results=["Float"],
    attrs=[{"approximate": "none"}, {"approximate": "tanh"}],
    differentiable=["slope", "x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__gelu_backward(case):
    case.check()
