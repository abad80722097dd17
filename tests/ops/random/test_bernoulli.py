"""Tests of bernoulli, from specs/random/bernoulli.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.random.default_rng(0).binomial(1, x).astype(float)


def prepare_x(x):
    return x**3


OP = testing.Op(
    fw.bernoulli,
    family="composite",
    inputs={"x": testing.Input("Float", domain=(0.0, 1.0), prepare=prepare_x)},
    results=["Float"],
    shapes=[{"x": [40, 50]}],
    random=True,
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[0.0, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_bernoulli(case):
    case.check()
