"""Tests of where, from specs/arithmetic/where.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(condition, x, y):
    return np.choose(condition, [y, x])


OP = testing.Op(
    fw.where,
    family="elementwise",
    inputs={
        "condition": testing.Input("Bool"),
        "x": testing.Input("Kind"),
        "y": testing.Input("Kind"),
    },
    results=["Kind"],
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example(
            {"condition": [True, False], "x": [1.0, math.nan], "y": [3.0, 4.0]}, expect=[1.0, 4.0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_where(case):
    case.check()


OPERATOR = testing.OnnxOperator("Where", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
