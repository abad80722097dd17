"""Tests of dropout, from specs/random/dropout.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, p, training):
    return np.where(np.random.default_rng(0).random(x.shape) < p, 0, x / (1 - p)) if training else x


OP = testing.Op(
    fw.dropout,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[{}, {"p": 0.75}, {"p": 0.0}],
    variations={"training": [False]},
    shapes=[{"x": [40, 50]}],
    random=True,
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "training": False}, expect=[1.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_dropout(case):
    case.check()
