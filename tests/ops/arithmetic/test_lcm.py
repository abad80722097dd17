"""Tests of lcm, from specs/arithmetic/lcm.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.lcm(x, y)


OP = testing.Op(
    fw.lcm,
    family="composite",
    inputs={"x": testing.Input("Int"), "y": testing.Input("Int")},
    results=["Int"],
    shapes=[{"x": [3, 4], "y": [4]}],
    reference=reference,
    examples=[
        testing.Example({"x": [4, 0, -9], "y": [6, 5, 6]}, expect=[12, 0, 18]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_lcm(case):
    case.check()
