"""Tests of ones, from specs/creation/ones.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float


def reference(size, dtype):
    return np.ones(size, dtype)


def result_dtype(size, dtype):
    return Float


OP = testing.Op(
    fw.ones,
    family="composite",
    inputs={},
    results=["Kind"],
    dtype_argument="dtype",
    attrs=[{"size": (2, 3)}, {"size": ()}, {"size": (0, 2)}],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"size": (2,)}, expect=[1.0, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_ones(case):
    case.check()
