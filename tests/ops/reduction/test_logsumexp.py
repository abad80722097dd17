"""Tests of logsumexp, from specs/reduction/logsumexp.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x, dim, keepdim):
    return np.log(np.sum(np.exp(x), axis=dim, keepdims=keepdim))


def combine_step(lhs, rhs, x, dim, keepdim):
    return F.logaddexp(lhs, rhs)


OP = testing.Op(
    fw.logsumexp,
    family="reduction",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    differentiable=["x"],
    reference=reference,
    combine=combine_step,
    examples=[
        testing.Example(
            {"x": [[0.0, 0.0], [1000.0, -math.inf]], "dim": 1},
            expect=[0.693147181, 1000.0],
            grad={"x": [[0.5, 0.5], [1.0, 0.0]]},
            atol=1e-09,
        ),
        testing.Example(
            {"x": [[-math.inf, -math.inf], [math.inf, math.inf], [math.inf, -math.inf]], "dim": 1},
            expect=[-math.inf, math.inf, math.inf],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_logsumexp(case):
    case.check()
