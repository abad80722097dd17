"""Tests of eye, from specs/creation/eye.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float


def reference(n, m, dtype):
    return np.eye(n, m, dtype=dtype)


def result_dtype(n, m, dtype):
    return Float


OP = testing.Op(
    fw.eye,
    family="composite",
    inputs={},
    results=["Kind"],
    dtype_argument="dtype",
    attrs=[{"n": 3}, {"n": 2, "m": 4}, {"n": 5, "m": 2}, {"n": 0}, {"n": 2, "m": 0}],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"n": 2}, expect=[[1.0, 0.0], [0.0, 1.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_eye(case):
    case.check()
