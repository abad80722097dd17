"""Tests of abs, from specs/arithmetic/abs.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.where(x < 0, -x, x)


OP = testing.Op(
    fw.abs,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [-2.0, 0.0, 3.0]}, expect=[2.0, 0.0, 3.0], grad={"x": [-1.0, 0.0, 1.0]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_abs(case):
    case.check()


OPERATOR = testing.OnnxOperator("Abs", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
