"""Tests of movedim, from specs/shape/movedim.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, source, destination):
    return np.moveaxis(x, source, destination) if x.ndim else x


OP = testing.Op(
    fw.movedim,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[
        {"source": 0, "destination": -1},
        {"source": -1, "destination": 1},
        {"source": (2, 0), "destination": (0, 1)},
        {"source": (), "destination": ()},
    ],
    shapes=[{"x": [2, 3, 4]}, {"x": [2, 3, 4, 5]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [[1.0, 2.0]], "source": 0, "destination": 1}, expect=[[1.0], [2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_movedim(case):
    case.check()
