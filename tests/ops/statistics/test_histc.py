"""Tests of histc, from specs/statistics/histc.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, bins, min, max):
    low, high = (x.min(), x.max()) if min == max and x.size else (min, max)
    return np.histogram(x, bins, (low - (low == high), high + (low == high)))[0] * 1.0


OP = testing.Op(
    fw.histc,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[{"bins": 4}, {"bins": 8, "min": -2.0, "max": 2.0}],
    shapes=[{"x": [5, 6]}],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 1.0, 9.0], "bins": 3, "min": 0.0, "max": 3.0}, expect=[0.0, 2.0, 1.0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_histc(case):
    case.check()
