"""Tests of masked_select, from specs/indexing/masked_select.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, mask):
    return np.extract(*np.broadcast_arrays(mask, x))


OP = testing.Op(
    fw.masked_select,
    family="composite",
    inputs={"x": testing.Input("Kind"), "mask": testing.Input("Bool")},
    results=["Kind"],
    shapes=[{"x": [3, 4], "mask": [3, 4]}, {"x": [3, 1, 5], "mask": [4, 5]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]], "mask": [False, True]},
            expect=[2.0, 4.0],
            grad={"x": [[0.0, 1.0], [0.0, 1.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_masked_select(case):
    case.check()
