"""Tests of broadcast_to, from specs/shape/broadcast_to.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, size):
    return np.broadcast_to(x, size)


OP = testing.Op(
    fw.broadcast_to,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"size": (2, 3, 4)}],
    shapes=[{"x": [3, 1]}, {"x": [4]}, {"x": []}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "size": (2, 2)}, expect=[[1.0, 2.0], [1.0, 2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_broadcast_to(case):
    case.check()
