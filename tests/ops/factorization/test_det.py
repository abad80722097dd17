"""Tests of det, from specs/factorization/det.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.prod(np.linalg.eigvals(x), axis=-1).real


OP = testing.Op(
    fw.det,
    family="custom",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]]}, expect=-2.0),
        testing.Example(
            {"x": [[1.0, 2.0], [2.0, 4.0]]}, expect=0.0, grad={"x": [[4.0, -2.0], [-2.0, 1.0]]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_det(case):
    case.check()


OPERATOR = testing.OnnxOperator("Det", OP)


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
