"""Tests of sub, from specs/arithmetic/sub.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y, alpha):
    return np.subtract(x, np.multiply(alpha, y))


OP = testing.Op(
    fw.sub,
    family="elementwise",
    inputs={"x": testing.Input("Numeric"), "y": testing.Input("Numeric")},
    results=["Numeric"],
    variations={"alpha": [2]},
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example({"x": [10.0, 20.0], "y": [1.0, 2.0]}, expect=[9.0, 18.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_sub(case):
    case.check()


OPERATOR = testing.OnnxOperator("Sub", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
