"""Tests of cumprod, from specs/cumulative/cumprod.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Float, Int


def reference(x, dim, dtype):
    return np.cumprod(x if dtype is None else x.astype(dtype), axis=dim)


def result_dtype(x, dim, dtype):
    return x.dtype if x.kind is Float else Int


def combine_step(lhs, rhs, x, dim, dtype):
    return lhs * rhs


OP = testing.Op(
    fw.cumprod,
    family="scan",
    inputs={"x": testing.Input("Kind")},
    results=["Numeric"],
    axes={"dim": "Dim"},
    dtype_argument="dtype",
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
    combine=combine_step,
    examples=[
        testing.Example(
            {"x": [2.0, 3.0, 0.0, 5.0, 0.0, 7.0], "dim": 0},
            expect=[2.0, 6.0, 0.0, 0.0, 0.0, 0.0],
            grad={"x": [4.0, 2.0, 36.0, 0.0, 0.0, 0.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cumprod(case):
    case.check()
