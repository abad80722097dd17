"""Tests of repeat_interleave, from specs/shape/repeat_interleave.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, repeats, dim, output_size):
    return np.repeat(x, repeats.astype(int), dim)


OP = testing.Op(
    fw.repeat_interleave,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "repeats": testing.Input("Int", optional=True, domain=(0, 3)),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[
        {"x": [5], "repeats": [5]},
        {"x": [3, 4, 3], "repeats": [3]},
        {"x": [2, 3], "repeats": []},
        {"x": [2, 3], "repeats": [6]},
    ],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [5.0, 6.0, 7.0], "repeats": [2, 0, 1]},
            expect=[5.0, 5.0, 7.0],
            grad={"x": [2.0, 0.0, 1.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_repeat_interleave(case):
    case.check()
