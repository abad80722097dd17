"""Tests of logical_or, from specs/logic/logical_or.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.logical_or(x, y)


OP = testing.Op(
    fw.logical_or,
    family="elementwise",
    inputs={"x": testing.Input("Kind"), "y": testing.Input("Kind")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [True, True, False, False], "y": [True, False, True, False]},
            expect=[True, True, True, False],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_logical_or(case):
    case.check()


OPERATOR = testing.OnnxOperator("Or", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
