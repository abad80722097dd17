"""Tests of irfft, from specs/spectral/irfft.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(real, imaginary, n, dim, norm):
    return np.fft.irfft(real + 1j * imaginary, n, dim, norm)


OP = testing.Op(
    fw.irfft,
    family="composite",
    inputs={"real": testing.Input("Float"), "imaginary": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    attrs=[{}, {"n": 4}, {"n": 9}],
    variations={"norm": ["backward", "forward", "ortho"]},
    shapes=[{"real": [3, 4], "imaginary": [3, 4]}, {"real": [5], "imaginary": [5]}],
    differentiable=["real", "imaginary"],
    reference=reference,
    examples=[
        testing.Example(
            {"real": [1.0, 0.0, -1.0], "imaginary": [0.0, -1.0, 0.0]}, expect=[0.0, 1.0, 0.0, 0.0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_irfft(case):
    case.check()
