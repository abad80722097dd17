"""Tests of linspace, from specs/ranges/linspace.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float


def reference(start, end, steps, dtype):
    return np.linspace(start, end, steps).astype(dtype or float)


def result_dtype(start, end, steps, dtype):
    return Float


OP = testing.Op(
    fw.linspace,
    family="composite",
    inputs={},
    results=["Numeric"],
    dtype_argument="dtype",
    attrs=[
        {"start": 0.0, "end": 10.0, "steps": 5},
        {"start": 3.0, "end": -1.1, "steps": 8},
        {"start": 2.0, "end": 7.0, "steps": 1},
        {"start": 2.0, "end": 7.0, "steps": 0},
    ],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"start": 0.0, "end": 1.0, "steps": 3}, expect=[0.0, 0.5, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_linspace(case):
    case.check()
