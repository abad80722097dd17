"""Tests of mul, from specs/arithmetic/mul.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, y):
    return np.multiply(x, y)


OP = testing.Op(
    fw.mul,
    family="elementwise",
    inputs={"x": testing.Input("Numeric"), "y": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0], [2.0]], "y": [[3.0, 4.0, 5.0]]},
            expect=[[3.0, 4.0, 5.0], [6.0, 8.0, 10.0]],
            grad={"x": [[12.0], [12.0]], "y": [[3.0, 3.0, 3.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_mul(case):
    case.check()


OPERATOR = testing.OnnxOperator("Mul", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
