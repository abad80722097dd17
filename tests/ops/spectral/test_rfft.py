"""Tests of rfft, from specs/spectral/rfft.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, n, dim, norm):
    spectrum = np.fft.rfft(x, n, dim, norm)
    return spectrum.real, spectrum.imag


OP = testing.Op(
    fw.rfft,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float", "Float"],
    axes={"dim": "Dim"},
    several=True,
    attrs=[{}, {"n": 4}, {"n": 9}],
    variations={"norm": ["backward", "forward", "ortho"]},
    shapes=[{"x": [3, 6]}, {"x": [7]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0, 0.0, 0.0]}, expect=[[1.0, 0.0, -1.0], [0.0, -1.0, 0.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_rfft(case):
    case.check()
