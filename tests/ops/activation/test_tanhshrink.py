"""Tests of tanhshrink, from specs/activation/tanhshrink.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return x - np.sinh(x) / np.cosh(x)


OP = testing.Op(
    fw.tanhshrink,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[0.0, 0.238405844], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_tanhshrink(case):
    case.check()
