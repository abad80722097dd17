"""Tests of randn_like, from specs/random/randn_like.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dtype):
    return np.random.default_rng(1).normal(size=x.shape)


OP = testing.Op(
    fw.randn_like,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    dtype_argument="dtype",
    shapes=[{"x": [40, 50]}],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_randn_like(case):
    case.check()
