"""Tests of bitwise_not, from specs/logic/bitwise_not.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.logical_not(x) if x.dtype == bool else 0 - x - 1


OP = testing.Op(
    fw.bitwise_not,
    family="elementwise",
    inputs={"x": testing.Input("IntOrBool")},
    results=["IntOrBool"],
    reference=reference,
    examples=[
        testing.Example({"x": [0, 5]}, expect=[-1, -6]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_bitwise_not(case):
    case.check()


OPERATOR = testing.OnnxOperator("BitwiseNot", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
