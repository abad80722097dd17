"""Tests of randint, from specs/random/randint.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Int


def reference(low, high, size, dtype):
    return np.floor(np.random.default_rng(1).uniform(low, high, size)).astype(dtype or int)


def result_dtype(low, high, size, dtype):
    return Int


OP = testing.Op(
    fw.randint,
    family="composite",
    inputs={},
    results=["Numeric"],
    dtype_argument="dtype",
    attrs=[
        {"low": -3, "high": 4, "size": (40, 50)},
        {"high": 2, "size": (1000,)},
        {"high": 5, "size": (0, 2)},
    ],
    random=True,
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"low": 3, "high": 4, "size": (2,)}, expect=[3, 3]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_randint(case):
    case.check()
