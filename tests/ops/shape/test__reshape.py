"""Tests of _reshape, from specs/shape/_reshape.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, shape):
    return np.reshape(x, shape)


OP = testing.Op(
    F._reshape,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"shape": (12,)}, {"shape": (2, 1, 6)}],
    shapes=[{"x": [3, 4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "shape": (2, 1)}, expect=[[1.0], [2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__reshape(case):
    case.check()
