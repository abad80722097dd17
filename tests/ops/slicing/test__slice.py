"""Tests of _slice, from specs/slicing/_slice.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, start, stop, step):
    return np.take(x, np.arange(start, stop, step), dim)


OP = testing.Op(
    F._slice,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[
        {"start": 1, "stop": 3, "step": 1},
        {"start": 0, "stop": 3, "step": 2},
        {"start": 3, "stop": 1, "step": 2},
    ],
    shapes=[{"x": [3, 4, 5]}, {"x": [6]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__slice(case):
    case.check()
