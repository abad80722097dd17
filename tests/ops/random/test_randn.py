"""Tests of randn, from specs/random/randn.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(size, dtype):
    return np.random.default_rng(1).normal(size=size)


OP = testing.Op(
    fw.randn,
    family="custom",
    inputs={},
    results=["Float"],
    dtype_argument="dtype",
    attrs=[{"size": (40, 50)}, {"size": ()}, {"size": (0, 2)}],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_randn(case):
    case.check()
