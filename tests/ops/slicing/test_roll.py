"""Tests of roll, from specs/slicing/roll.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, shifts, dims):
    return np.roll(x, shifts, dims if x.ndim else None)


OP = testing.Op(
    fw.roll,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[
        {"shifts": 5},
        {"shifts": -1, "dims": -1},
        {"shifts": (1, 9), "dims": (1, 0)},
        {"shifts": (1, 2), "dims": (1, 1)},
        {"shifts": 0, "dims": 0},
    ],
    shapes=[{"x": [4, 5]}, {"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0, 3.0], "shifts": 1}, expect=[3.0, 1.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_roll(case):
    case.check()
