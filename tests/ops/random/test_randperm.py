"""Tests of randperm, from specs/random/randperm.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(n, dtype):
    return np.random.default_rng(1).permutation(n).astype(dtype or int)


OP = testing.Op(
    fw.randperm,
    family="composite",
    inputs={},
    results=["Int"],
    dtype_argument="dtype",
    attrs=[{"n": 2000}, {"n": 100, "dtype": "int32"}, {"n": 0}],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_randperm(case):
    case.check()
