"""Tests of bucketize, from specs/sorting/bucketize.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Int


def reference(x, boundaries, out_int32, right):
    return np.searchsorted(boundaries, x, "right" if right else "left")


def prepare_boundaries(x, boundaries, out_int32, right):
    return np.sort(boundaries)


def result_dtype(x, boundaries, out_int32, right):
    return "int32" if out_int32 else Int


OP = testing.Op(
    fw.bucketize,
    family="composite",
    inputs={
        "x": testing.Input("Numeric"),
        "boundaries": testing.Input("Numeric", shape="N", prepare=prepare_boundaries),
    },
    results=["Int"],
    attrs=[{}, {"right": True, "out_int32": True}],
    shapes=[{"x": [3, 4], "boundaries": [7]}],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"x": [3.0, 0.0, 9.0], "boundaries": [1.0, 3.0, 7.0]}, expect=[1, 0, 3]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_bucketize(case):
    case.check()
