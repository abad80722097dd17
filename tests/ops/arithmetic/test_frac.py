"""Tests of frac, from specs/arithmetic/frac.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return x - np.sign(x) * np.floor(np.abs(x))


OP = testing.Op(
    fw.frac,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [-1.25, 2.5]}, expect=[-0.25, 0.5]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_frac(case):
    case.check()
