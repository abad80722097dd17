"""Tests of stft, from specs/spectral/stft.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, n_fft, hop_length, win_length, window, center, pad_mode, normalized, onesided):
    hop, width = hop_length or n_fft // 4, win_length or n_fft
    weights = np.zeros(n_fft)
    weights[(n_fft - width) // 2 :][:width] = 1 if window is None else window
    mode = {"replicate": "edge", "circular": "wrap"}.get(pad_mode, pad_mode)
    signal = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(n_fft // 2 * center,) * 2], mode)
    frames = np.stack(
        [
            signal[..., at : at + n_fft] * weights
            for at in range(0, signal.shape[-1] - n_fft + 1, hop)
        ],
        -1,
    )
    spectrum = np.fft.fft(frames, axis=-2, norm="ortho" if normalized else None)[
        ..., : n_fft // 2 + 1 if onesided else n_fft, :
    ]
    return spectrum.real, spectrum.imag


OP = testing.Op(
    fw.stft,
    family="composite",
    inputs={"x": testing.Input("Float"), "window": testing.Input("Float", optional=True)},
    results=["Float", "Float"],
    several=True,
    attrs=[
        {"n_fft": 8, "win_length": 6},
        {
            "n_fft": 7,
            "hop_length": 3,
            "win_length": 6,
            "center": False,
            "normalized": True,
            "onesided": False,
        },
    ],
    variations={"pad_mode": ["constant", "replicate", "circular"]},
    shapes=[{"x": [2, 14], "window": [6]}, {"x": [13]}],
    differentiable=["x", "window"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 4.0], "n_fft": 2, "hop_length": 1, "center": False},
            expect=[[[3.0, 6.0], [-1.0, -2.0]], [[0.0, 0.0], [0.0, 0.0]]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_stft(case):
    case.check()
