"""Tests of isnan, from specs/comparison/isnan.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.isnan(x)


OP = testing.Op(
    fw.isnan,
    family="elementwise",
    inputs={"x": testing.Input("Kind")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, math.nan, math.inf, -math.inf]}, expect=[False, True, False, False]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_isnan(case):
    case.check()


OPERATOR = testing.OnnxOperator("IsNaN", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
