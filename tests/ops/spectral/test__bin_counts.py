"""Tests of _bin_counts, from specs/spectral/_bin_counts.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(n, dtype):
    return np.bincount(np.minimum(np.arange(n), n - np.arange(n))) * 1.0


OP = testing.Op(
    F._bin_counts,
    family="composite",
    inputs={},
    results=["Float"],
    dtype_argument="dtype",
    attrs=[
        {"n": 6, "dtype": "float32"},
        {"n": 7, "dtype": "float32"},
        {"n": 1, "dtype": "float32"},
    ],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__bin_counts(case):
    case.check()
