"""Tests of _rfft, from specs/spectral/_rfft.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x):
    return np.fft.rfft(x).real, np.fft.rfft(x).imag


OP = testing.Op(
    F._rfft,
    family="custom",
    inputs={"x": testing.Input("Float", shape="..., N")},
    results=["Float", "Float"],
    result_shapes=["..., N // 2 + 1", "..., N // 2 + 1"],
    several=True,
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__rfft(case):
    case.check()
