"""Tests of _sub, from specs/arithmetic/_sub.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y):
    return np.subtract(x, y)


OP = testing.Op(
    F._sub,
    family="elementwise",
    inputs={"x": testing.Input("Numeric"), "y": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example({"x": [10.0, 20.0], "y": [1.0, 2.0]}, expect=[9.0, 18.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__sub(case):
    case.check()
