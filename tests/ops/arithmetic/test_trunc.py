"""Tests of trunc, from specs/arithmetic/trunc.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return x - np.fmod(x, 1)


OP = testing.Op(
    fw.trunc,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [-1.5, 0.5, 2.75]}, expect=[-1.0, 0.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_trunc(case):
    case.check()
