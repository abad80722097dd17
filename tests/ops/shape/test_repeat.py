"""Tests of repeat, from specs/shape/repeat.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, repeats):
    return np.tile(x, repeats)


OP = testing.Op(
    fw.repeat,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"repeats": (2, 3)}, {"repeats": (2, 1, 2)}, {"repeats": (0, 1)}],
    shapes=[{"x": [3, 4]}, {"x": [5]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [5.0, 6.0], "repeats": (2,)}, expect=[5.0, 6.0, 5.0, 6.0], grad={"x": [2.0, 2.0]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_repeat(case):
    case.check()
