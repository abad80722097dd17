"""Tests of _expand, from specs/shape/_expand.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, size):
    return np.broadcast_to(x, size)


OP = testing.Op(
    F._expand,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"size": (3, 4)}, {"size": (2, 3, 4)}],
    shapes=[{"x": [3, 1]}, {"x": [4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0], "size": (2,)}, expect=[1.0, 1.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__expand(case):
    case.check()
