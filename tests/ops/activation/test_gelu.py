"""Tests of gelu, from specs/activation/gelu.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, approximate):
    approximation = scipy.special.expit(np.sqrt(8 / np.pi) * (x + 0.044715 * x**3))
    return x * (approximation if approximate == "tanh" else scipy.special.ndtr(x))


OP = testing.Op(
    fw.gelu,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    variations={"approximate": ["tanh"]},
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0, 1.0]}, expect=[0.0, 0.841344746], atol=1e-09),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_gelu(case):
    case.check()


OPERATOR = testing.OnnxOperator("Gelu", OP, attrs={"approximate": "approximate"})


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
