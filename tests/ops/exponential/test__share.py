"""Tests of _share, from specs/exponential/_share.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, level):
    return np.select([x == -np.inf], [0], np.exp(x - level))


def seam_1(x, level):
    return x - -math.inf


def seam_2(x, level):
    return x - math.inf


def seam_3(x, level):
    exp_term = F.where((x == math.inf) & (level == math.inf), 0, x - level).exp()
    return F.where(x == -math.inf, 0, exp_term)


def seam_4(x, level):
    exp_term = F.where((x == math.inf) & (level == math.inf), 0, x - level).exp()
    return F.where(x == -math.inf, 0, exp_term).abs() - math.inf


def seam_5(x, level):
    return level - math.inf


OP = testing.Op(
    F._share,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "level": testing.Input("Float")},
    results=["Float"],
    differentiable=["x", "level"],
    reference=reference,
    seams=[seam_1, seam_2, seam_3, seam_4, seam_5],
    examples=[
        testing.Example(
            {"x": [-math.inf, math.inf, 1.0, 2.0], "level": [-math.inf, math.inf, math.inf, 2.0]},
            expect=[0.0, 1.0, 0.0, 1.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__share(case):
    case.check()
