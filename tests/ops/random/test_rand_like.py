"""Tests of rand_like, from specs/random/rand_like.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dtype):
    return np.random.default_rng(1).random(x.shape)


OP = testing.Op(
    fw.rand_like,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    dtype_argument="dtype",
    shapes=[{"x": [40, 50]}],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_rand_like(case):
    case.check()
