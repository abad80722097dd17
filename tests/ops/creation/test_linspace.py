"""Tests of linspace, from specs/creation/linspace.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float


def reference(start, end, steps, dtype):
    ends = np.trunc([start, end]) if np.issubdtype(dtype or float, np.integer) else [start, end]
    return np.linspace(*ends, steps).astype(dtype or float)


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
        {"start": 0.9, "end": 10.5, "steps": 5, "dtype": "int64"},
        {"start": 0.1, "end": 0.7, "steps": 9, "dtype": "float64"},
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
