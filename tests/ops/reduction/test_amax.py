"""Tests of amax, from specs/reduction/amax.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.api import functional as F


def reference(x, dim, keepdim):
    return np.max(x, axis=dim, keepdims=keepdim)


def combine_step(lhs, rhs, x, dim, keepdim):
    return F.maximum(lhs, rhs)


OP = testing.Op(
    fw.amax,
    family="reduction",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dims"},
    differentiable=["x"],
    reference=reference,
    combine=combine_step,
    examples=[
        testing.Example(
            {"x": [[4.0, 4.0, 1.0], [2.0, 7.0, 3.0]], "dim": 1},
            expect=[4.0, 7.0],
            grad={"x": [[0.5, 0.5, 0.0], [0.0, 1.0, 0.0]]},
        ),
        testing.Example({"x": [2.0, math.nan, 7.0]}, expect=math.nan),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_amax(case):
    case.check()
