"""Tests of logical_and, from specs/logic/logical_and.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.logical_and(x, y)


OP = testing.Op(
    fw.logical_and,
    family="elementwise",
    inputs={"x": testing.Input("Kind"), "y": testing.Input("Kind")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [True, True, False, False], "y": [True, False, True, False]},
            expect=[True, False, False, False],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_logical_and(case):
    case.check()


OPERATOR = testing.OnnxOperator("And", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
