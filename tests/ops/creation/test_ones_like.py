"""Tests of ones_like, from specs/creation/ones_like.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dtype):
    return np.ones_like(x, dtype)


OP = testing.Op(
    fw.ones_like,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    dtype_argument="dtype",
    reference=reference,
    examples=[
        testing.Example({"x": [3.0, 4.0]}, expect=[1.0, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_ones_like(case):
    case.check()
