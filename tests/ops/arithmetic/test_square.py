"""Tests of square, from specs/arithmetic/square.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.square(x)


OP = testing.Op(
    fw.square,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [-3.0, 2.0]}, expect=[9.0, 4.0], grad={"x": [-6.0, 4.0]}),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_square(case):
    case.check()
