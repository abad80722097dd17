"""Tests of signbit, from specs/comparison/signbit.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x):
    return np.signbit(x)


OP = testing.Op(
    fw.signbit,
    family="elementwise",
    inputs={"x": testing.Input("Numeric")},
    results=["Bool"],
    reference=reference,
    examples=[
        testing.Example({"x": [-1.0, -0.0, 0.0]}, expect=[True, True, False]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_signbit(case):
    case.check()
