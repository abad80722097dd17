"""Tests of heaviside, from specs/comparison/heaviside.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, values):
    return np.where(x == 0, values, x > 0)


OP = testing.Op(
    fw.heaviside,
    family="elementwise",
    inputs={"x": testing.Input("Numeric"), "values": testing.Input("Numeric")},
    results=["Numeric"],
    reference=reference,
    examples=[
        testing.Example({"x": [-2.0, 0.0, 2.0], "values": 0.5}, expect=[0.0, 0.5, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_heaviside(case):
    case.check()
