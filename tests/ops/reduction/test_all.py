"""Tests of all, from specs/reduction/all.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Bool


def reference(x, dim, keepdim):
    return np.all(x, axis=dim, keepdims=keepdim)


def result_dtype(x, dim, keepdim):
    return Bool


def combine_step(lhs, rhs, x, dim, keepdim):
    return lhs & rhs


OP = testing.Op(
    fw.all,
    family="reduction",
    inputs={"x": testing.Input("Kind", domain=(-1, 1))},
    results=["Bool"],
    axes={"dim": "Dims"},
    reference=reference,
    result_dtype=result_dtype,
    combine=combine_step,
    examples=[
        testing.Example(
            {"x": [[True, True], [True, False], [False, False]], "dim": 1},
            expect=[True, False, False],
        ),
        testing.Example(
            {"x": [[0.5, math.nan], [0.0, -2.0], [0.0, -0.0]], "dim": 1},
            expect=[True, False, False],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_all(case):
    case.check()
