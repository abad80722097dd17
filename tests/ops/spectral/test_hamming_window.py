"""Tests of hamming_window, from specs/spectral/hamming_window.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(window_length, periodic, alpha, beta, dtype):
    points = window_length + (periodic and window_length > 1)
    return (
        (alpha - beta * np.cos(np.linspace(0, 2 * np.pi, points)))[:window_length]
        if points > 1
        else np.ones(points)
    )


OP = testing.Op(
    fw.hamming_window,
    family="composite",
    inputs={},
    results=["Float"],
    dtype_argument="dtype",
    attrs=[
        {"window_length": 8},
        {"window_length": 7, "periodic": False, "alpha": 0.6, "beta": 0.3, "dtype": "float64"},
        {"window_length": 1},
        {"window_length": 0},
    ],
    reference=reference,
    examples=[
        testing.Example({"window_length": 4}, expect=[0.08, 0.54, 1.0, 0.54]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_hamming_window(case):
    case.check()
