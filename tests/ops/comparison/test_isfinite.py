"""Tests of isfinite, from specs/comparison/isfinite.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.isfinite(x)


OP = testing.Op(
    fw.isfinite,
    family="elementwise",
    inputs={"x": testing.Input("Kind")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, math.nan, math.inf, -math.inf]}, expect=[True, False, False, False]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_isfinite(case):
    case.check()
