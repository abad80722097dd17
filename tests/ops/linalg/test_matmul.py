"""Tests of matmul, from specs/linalg/matmul.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(a, b):
    return np.matmul(a, b)


OP = testing.Op(
    fw.matmul,
    family="composite",
    inputs={"a": testing.Input("Numeric"), "b": testing.Input("Numeric")},
    results=["Numeric"],
    shapes=[
        {"a": [3, 4], "b": [4, 5]},
        {"a": [2, 1, 3, 4], "b": [6, 4, 5]},
        {"a": [2, 3, 4], "b": [4, 5]},
        {"a": [3, 4], "b": [2, 4, 5]},
        {"a": [4], "b": [4]},
        {"a": [4], "b": [2, 4, 5]},
        {"a": [4], "b": [4, 5]},
        {"a": [2, 3, 4], "b": [4]},
    ],
    differentiable=["a", "b"],
    reference=reference,
    examples=[
        testing.Example(
            {"a": [[1.0, 2.0], [3.0, 4.0]], "b": [[5.0], [6.0]]},
            expect=[[17.0], [39.0]],
            grad={"a": [[5.0, 6.0], [5.0, 6.0]], "b": [[4.0], [6.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_matmul(case):
    case.check()


OPERATOR = testing.OnnxOperator("MatMul", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
