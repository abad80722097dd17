"""Tests of rot90, from specs/shape/rot90.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, k, dims):
    return np.rot90(x, k, dims)


OP = testing.Op(
    fw.rot90,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{}, {"k": 2}, {"k": -1, "dims": (-1, 0)}, {"k": 4}],
    shapes=[{"x": [3, 4]}, {"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0], [3.0, 4.0]]}, expect=[[2.0, 4.0], [1.0, 3.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_rot90(case):
    case.check()
