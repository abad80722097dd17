"""Tests of zeros, from specs/creation/zeros.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float


def reference(size, dtype):
    return np.zeros(size, dtype)


def result_dtype(size, dtype):
    return Float


OP = testing.Op(
    fw.zeros,
    family="composite",
    inputs={},
    results=["Kind"],
    dtype_argument="dtype",
    attrs=[{"size": (2, 3)}, {"size": ()}, {"size": (0, 2)}],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"size": (2,)}, expect=[0.0, 0.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_zeros(case):
    case.check()
