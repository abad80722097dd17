"""Tests of rotate_pairs, from specs/attention/rotate_pairs.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, cosines, sines, interleaved):
    n = cosines.shape[-1]
    real, imaginary = (
        (slice(0, None, 2), slice(1, None, 2)) if interleaved else (slice(n), slice(n, None))
    )
    turned = (x[..., real] + 1j * x[..., imaginary]) * (cosines + 1j * sines)
    y = np.zeros_like(x)
    y[..., real], y[..., imaginary] = turned.real, turned.imag
    return y


OP = testing.Op(
    fw.rotate_pairs,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "cosines": testing.Input("Float"),
        "sines": testing.Input("Float"),
    },
    results=["Float"],
    variations={"interleaved": [True]},
    shapes=[
        {"x": [2, 3, 4], "cosines": [3, 2], "sines": [3, 2]},
        {"x": [6], "cosines": [3], "sines": [3]},
    ],
    differentiable=["x", "cosines", "sines"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0, 4.0], "cosines": [0.0, 1.0], "sines": [1.0, 0.0]},
            expect=[-3.0, 2.0, 1.0, 4.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_rotate_pairs(case):
    case.check()
