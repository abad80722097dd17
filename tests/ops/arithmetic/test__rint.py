"""Tests of _rint, from specs/arithmetic/_rint.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x):
    return np.round(x)


OP = testing.Op(
    F._rint,
    family="elementwise",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.5, 1.5, -2.5]}, expect=[0.0, 2.0, -2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__rint(case):
    case.check()
