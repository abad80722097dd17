"""Tests of erfcx, from specs/special/erfcx.toml. `framework.testing` says what they cover."""

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x):
    return scipy.special.erfcx(x)


OP = testing.Op(
    fw.erfcx,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 10.0]}, expect=[1.0, 0.056140993], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_erfcx(case):
    case.check()
