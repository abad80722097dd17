"""Tests of _masked, from specs/arithmetic/_masked.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, weight):
    return np.where(weight == 0, np.nan_to_num(x, posinf=0, neginf=0), x)


def seam_1(x, weight):
    return x.abs() - math.inf


OP = testing.Op(
    F._masked,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "weight": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "weight"],
    reference=reference,
    seams=[seam_1],
    examples=[
        testing.Example(
            {"x": [math.inf, math.nan, 3.0, -math.inf], "weight": [0.0, 0.0, 0.0, 2.0]},
            expect=[0.0, 0.0, 3.0, -math.inf],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__masked(case):
    case.check()
