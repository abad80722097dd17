"""Tests of add, from specs/arithmetic/add.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y, alpha):
    return np.add(x, np.multiply(alpha, y))


OP = testing.Op(
    fw.add,
    family="elementwise",
    inputs={"x": testing.Input("Numeric"), "y": testing.Input("Numeric")},
    results=["Numeric"],
    variations={"alpha": [2]},
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "y": [10.0, 20.0]}, expect=[11.0, 22.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_add(case):
    case.check()


OPERATOR = testing.OnnxOperator("Add", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
