"""Tests of argmax, from specs/reduction/argmax.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, dim, keepdim):
    return np.argmax(x, axis=dim, keepdims=keepdim)


OP = testing.Op(
    fw.argmax,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Int"],
    axes={"dim": "Dim"},
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}, {"x": [6, 70]}],
    large=[{"x": [150, 1100]}, {"x": [50, 3, 1100]}],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 4.0, 4.0], [2.0, 3.0, math.nan]], "dim": 1}, expect=[1, 2]),
        testing.Example(
            {"x": [[2.0, math.nan], [math.nan, math.nan], [7.0, -7.0]], "dim": 0}, expect=[1, 0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_argmax(case):
    case.check()
