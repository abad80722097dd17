"""Tests of _randint, from specs/random/_randint.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(low, high, size, dtype):
    return np.floor(np.random.default_rng(1).uniform(low, high, size)).astype(dtype)


OP = testing.Op(
    F._randint,
    family="custom",
    inputs={},
    results=["Numeric"],
    dtype_argument="dtype",
    attrs=[
        {"low": -3, "high": 4, "size": (40, 50), "dtype": "int8"},
        {"low": 0, "high": 2, "size": (), "dtype": "float32"},
    ],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__randint(case):
    case.check()
