"""Tests of reshape, from specs/shape/reshape.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, shape):
    return np.reshape(x, shape)


OP = testing.Op(
    fw.reshape,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"shape": (-1,)}, {"shape": (4, -1, 3)}],
    shapes=[{"x": [3, 4]}, {"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0, 4.0], "shape": (2, -1)}, expect=[[1.0, 2.0], [3.0, 4.0]]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_reshape(case):
    case.check()
