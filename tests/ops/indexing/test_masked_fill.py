"""Tests of masked_fill, from specs/indexing/masked_fill.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, mask, value):
    return np.choose(mask, [x, value])


OP = testing.Op(
    fw.masked_fill,
    family="elementwise",
    inputs={
        "x": testing.Input("Kind"),
        "mask": testing.Input("Bool"),
        "value": testing.Input("Kind"),
    },
    results=["Kind"],
    differentiable=["x", "value"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [-math.inf, 1.0], "mask": [True, False], "value": 0.0}, expect=[0.0, 1.0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_masked_fill(case):
    case.check()
