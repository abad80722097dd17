"""Tests of count_nonzero, from specs/reduction/count_nonzero.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim):
    return np.count_nonzero(x, axis=dim)


OP = testing.Op(
    fw.count_nonzero,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Int"],
    axes={"dim": "Dims"},
    reference=reference,
    examples=[
        testing.Example({"x": [[0.0, 3.0, math.nan], [0.0, -0.0, -1.0]], "dim": 1}, expect=[2, 1]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_count_nonzero(case):
    case.check()
