"""Tests of blackman_window, from specs/spectral/blackman_window.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(window_length, periodic, dtype):
    return np.blackman(window_length + (periodic and window_length > 1))[:window_length]


OP = testing.Op(
    fw.blackman_window,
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
        testing.Example({"window_length": 4}, expect=[0.0, 0.34, 1.0, 0.34]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_blackman_window(case):
    case.check()
