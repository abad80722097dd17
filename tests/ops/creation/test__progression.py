"""Tests of _progression, from specs/creation/_progression.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(start, step, length, dtype):
    return np.array([start + index * step for index in range(length)]).astype(dtype)


OP = testing.Op(
    F._progression,
    family="custom",
    inputs={},
    results=["Numeric"],
    dtype_argument="dtype",
    attrs=[
        {"start": 0.5, "step": 0.25, "length": 7, "dtype": "float32"},
        {"start": 9007199254740993, "step": -3, "length": 4, "dtype": "int64"},
        {"start": 200, "step": -50, "length": 5, "dtype": "uint8"},
        {"start": 0, "step": 1, "length": 0, "dtype": "int32"},
    ],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__progression(case):
    case.check()
