"""Tests of istft, from specs/spectral/istft.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(real, imaginary, n_fft, hop_length, win_length, window, center, normalized, length):
    hop, width = hop_length or n_fft // 4, win_length or n_fft
    weights = np.zeros(n_fft)
    weights[(n_fft - width) // 2 :][:width] = 1 if window is None else window
    frames = np.fft.irfft(real + 1j * imaginary, n_fft, -2, "ortho" if normalized else None)
    total, start = n_fft + hop * (real.shape[-1] - 1), n_fft // 2 * center
    signal, cover = (
        np.zeros((*real.shape[:-2], total + (length or 0))),
        np.zeros(total + (length or 0)),
    )
    for frame in range(real.shape[-1]):
        signal[..., frame * hop :][..., :n_fft] += frames[..., frame] * weights
        cover[frame * hop :][:n_fft] += weights**2
    return (signal / np.where(cover, cover, 1))[
        ..., start : start + length if length else total - start
    ]


OP = testing.Op(
    fw.istft,
    family="composite",
    inputs={
        "real": testing.Input("Float"),
        "imaginary": testing.Input("Float"),
        "window": testing.Input("Float", optional=True, domain=(0.25, 4.0)),
    },
    results=["Float"],
    attrs=[
        {"n_fft": 6, "hop_length": 2},
        {"n_fft": 6, "hop_length": 3, "center": False, "normalized": True, "length": 20},
    ],
    shapes=[
        {"real": [2, 4, 5], "imaginary": [2, 4, 5], "window": [6]},
        {"real": [4, 3], "imaginary": [4, 3]},
    ],
    differentiable=["real", "imaginary", "window"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "real": [[3.0, 6.0], [-1.0, -2.0]],
                "imaginary": [[0.0, 0.0], [0.0, 0.0]],
                "n_fft": 2,
                "hop_length": 1,
                "center": False,
            },
            expect=[1.0, 2.0, 4.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_istft(case):
    case.check()
