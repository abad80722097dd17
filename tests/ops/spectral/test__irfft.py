"""Tests of _irfft, from specs/spectral/_irfft.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(real, imaginary, n):
    return np.fft.irfft(real + 1j * imaginary, n) * n


OP = testing.Op(
    F._irfft,
    family="custom",
    inputs={
        "real": testing.Input("Float", shape="..., n // 2 + 1"),
        "imaginary": testing.Input("Float", shape="..., n // 2 + 1"),
    },
    results=["Float"],
    result_shapes=["..., n"],
    attrs=[{"n": 6}, {"n": 7}, {"n": 1}],
    differentiable=["real", "imaginary"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__irfft(case):
    case.check()
