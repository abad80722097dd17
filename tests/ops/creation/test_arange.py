"""Tests of arange, from specs/creation/arange.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float, Int


def reference(start, end, step, dtype):
    return np.arange(start, end, step).astype(dtype or np.result_type(start, end, step))


def result_dtype(start, end, step, dtype):
    return Float if any(isinstance(each, float) for each in (start, end, step)) else Int


OP = testing.Op(
    fw.arange,
    family="composite",
    inputs={},
    results=["Numeric"],
    dtype_argument="dtype",
    attrs=[
        {"start": 0, "end": 5},
        {"start": 7, "end": -4, "step": -3},
        {"start": 0.5, "end": 2, "step": 0.2},
        {"start": 3, "end": 3},
    ],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"start": 1, "end": 7, "step": 2}, expect=[1, 3, 5]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_arange(case):
    case.check()
