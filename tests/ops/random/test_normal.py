"""Tests of normal, from specs/random/normal.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(mean, std, size):
    return np.random.default_rng(1).normal(mean, std, size)


OP = testing.Op(
    fw.normal,
    family="composite",
    inputs={"mean": testing.Input("Float"), "std": testing.Input("Float", domain=(0.0, math.inf))},
    results=["Float"],
    attrs=[{}, {"size": (40, 50)}],
    shapes=[{"mean": [40, 50], "std": [50]}],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_normal(case):
    case.check()
