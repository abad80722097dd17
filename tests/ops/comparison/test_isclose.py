"""Tests of isclose, from specs/comparison/isclose.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y, rtol, atol, equal_nan):
    return np.isclose(x, y, rtol, atol, equal_nan)


OP = testing.Op(
    fw.isclose,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Bool"],
    attrs=[{}, {"rtol": 0.5, "atol": 0.25}],
    variations={"equal_nan": [True]},
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 1.0, math.inf, math.nan], "y": [1.000001, 1.5, math.inf, math.nan]},
            expect=[True, False, True, False],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_isclose(case):
    case.check()
