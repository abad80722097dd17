"""Tests of full, from specs/creation/full.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Bool, Float, Int


def reference(size, fill_value, dtype):
    return np.full(size, fill_value, dtype)


def result_dtype(size, fill_value, dtype):
    return Bool if isinstance(fill_value, bool) else Int if isinstance(fill_value, int) else Float


OP = testing.Op(
    fw.full,
    family="custom",
    inputs={},
    results=["Kind"],
    dtype_argument="dtype",
    attrs=[
        {"size": (2, 3), "fill_value": 1.5},
        {"size": (), "fill_value": -7},
        {"size": (0, 2), "fill_value": True},
        {"size": (3, 50001), "fill_value": 2},
    ],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"size": (2,), "fill_value": 1.5}, expect=[1.5, 1.5]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_full(case):
    case.check()
