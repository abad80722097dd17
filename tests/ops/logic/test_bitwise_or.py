"""Tests of bitwise_or, from specs/logic/bitwise_or.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.bitwise_or(x, y)


OP = testing.Op(
    fw.bitwise_or,
    family="elementwise",
    inputs={"x": testing.Input("IntOrBool"), "y": testing.Input("IntOrBool")},
    results=["IntOrBool"],
    reference=reference,
    examples=[
        testing.Example({"x": [12, -1], "y": [10, 1]}, expect=[14, -1]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_bitwise_or(case):
    case.check()


OPERATOR = testing.OnnxOperator("BitwiseOr", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
