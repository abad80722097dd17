"""Tests of _add, from specs/arithmetic/_add.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y):
    return np.add(x, y)


OP = testing.Op(
    F._add,
    family="elementwise",
    inputs={"x": testing.Input("Numeric"), "y": testing.Input("Numeric")},
    results=["Numeric"],
    differentiable=["x", "y"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0], "y": [10.0, 20.0]}, expect=[11.0, 22.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__add(case):
    case.check()
