"""Tests of hann_window, from specs/spectral/hann_window.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(window_length, periodic, dtype):
    return np.hanning(window_length + (periodic and window_length > 1))[:window_length]


OP = testing.Op(
    fw.hann_window,
    family="composite",
    inputs={},
    results=["Float"],
    dtype_argument="dtype",
    attrs=[
        {"window_length": 8},
        {"window_length": 7, "periodic": False, "dtype": "float64"},
        {"window_length": 1},
        {"window_length": 0},
    ],
    reference=reference,
    examples=[
        testing.Example({"window_length": 4}, expect=[0.0, 0.5, 1.0, 0.5]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_hann_window(case):
    case.check()
