"""Tests of rand, from specs/random/rand.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(size, dtype):
    return np.random.default_rng(1).uniform(size=size)


OP = testing.Op(
    fw.rand,
    family="custom",
    inputs={},
    results=["Float"],
    dtype_argument="dtype",
    attrs=[{"size": (40, 50)}, {"size": ()}, {"size": (0, 2)}],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_rand(case):
    case.check()
