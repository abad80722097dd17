"""Tests of eq, from specs/comparison/eq.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.equal(x, y)


OP = testing.Op(
    fw.eq,
    family="elementwise",
    inputs={"x": testing.Input("Kind"), "y": testing.Input("Kind")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0, math.nan], "y": 2.0}, expect=[False, True, False, False]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_eq(case):
    case.check()


OPERATOR = testing.OnnxOperator("Equal", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
