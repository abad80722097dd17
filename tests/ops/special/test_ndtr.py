"""Tests of ndtr, from specs/special/ndtr.toml. `framework.testing` says what they cover."""

import pytest
import scipy

import framework as fw
from framework import testing


def reference(x):
    return scipy.special.ndtr(x)


OP = testing.Op(
    fw.ndtr,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[0.5, 0.841344746], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_ndtr(case):
    case.check()
