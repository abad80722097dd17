"""Tests of logical_not, from specs/logic/logical_not.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.logical_not(x)


OP = testing.Op(
    fw.logical_not,
    family="elementwise",
    inputs={"x": testing.Input("Kind")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example({"x": [True, False]}, expect=[False, True]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_logical_not(case):
    case.check()


OPERATOR = testing.OnnxOperator("Not", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
