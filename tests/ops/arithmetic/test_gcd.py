"""Tests of gcd, from specs/arithmetic/gcd.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.gcd(x, y)


OP = testing.Op(
    fw.gcd,
    family="composite",
    inputs={"x": testing.Input("Int"), "y": testing.Input("Int")},
    results=["Int"],
    shapes=[{"x": [3, 4], "y": [4]}],
    loop_parts=True,
    reference=reference,
    examples=[
        testing.Example({"x": [12, 0, -9], "y": [18, 5, 6]}, expect=[6, 5, 3]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_gcd(case):
    case.check()
