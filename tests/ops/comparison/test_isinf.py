"""Tests of isinf, from specs/comparison/isinf.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.isinf(x)


OP = testing.Op(
    fw.isinf,
    family="elementwise",
    inputs={"x": testing.Input("Kind")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, math.nan, math.inf, -math.inf]}, expect=[False, False, True, True]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_isinf(case):
    case.check()
