"""Tests of _div, from specs/arithmetic/_div.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y):
    return np.divide(x, y)


OP = testing.Op(
    F._div,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "y": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 6.0], "y": [4.0, 2.0]}, expect=[0.25, 3.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__div(case):
    case.check()
