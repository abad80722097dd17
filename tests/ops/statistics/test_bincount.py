"""Tests of bincount, from specs/statistics/bincount.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Int


def reference(x, weights, minlength):
    return np.bincount(x.astype(int), weights, minlength)


def result_dtype(x, weights, minlength):
    return Int if weights is None else weights.dtype


OP = testing.Op(
    fw.bincount,
    family="composite",
    inputs={
        "x": testing.Input("Int", domain=(0, 9)),
        "weights": testing.Input("Float", optional=True),
    },
    results=["Numeric"],
    attrs=[{}, {"minlength": 12}],
    shapes=[{"x": [20]}, {"x": [20], "weights": [20]}],
    differentiable=["weights"],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"x": [1, 3, 1]}, expect=[0, 2, 0, 1]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_bincount(case):
    case.check()
