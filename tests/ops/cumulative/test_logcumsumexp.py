"""Tests of logcumsumexp, from specs/cumulative/logcumsumexp.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x, dim):
    return np.log(np.cumsum(np.exp(x), axis=dim))


def combine_step(lhs, rhs, x, dim):
    return F.logaddexp(lhs, rhs)


OP = testing.Op(
    fw.logcumsumexp,
    family="scan",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    differentiable=["x"],
    reference=reference,
    combine=combine_step,
    examples=[
        testing.Example(
            {"x": [0.0, 0.0, 1000.0], "dim": 0},
            expect=[0.0, 0.693147181, 1000.0],
            grad={"x": [1.5, 0.5, 1.0]},
            atol=1e-09,
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_logcumsumexp(case):
    case.check()


OPERATOR = testing.OnnxOperator("LogCumSumExp", OP, attrs={"dim": "axis"})


@pytest.mark.parametrize("compare", OPERATOR.comparisons())
def test_onnx(compare):
    compare()
