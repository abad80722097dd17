"""Tests of _carry, from specs/cumulative/_carry.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(total, level, earlier, earlier_level, binary):
    scale = (2 if binary else np.e) ** (earlier_level - level)
    return total + np.where((earlier == 0) | (scale == 0), 0, earlier * scale)


def prepare_earlier_level(total, level, earlier, earlier_level, binary):
    return np.minimum(earlier_level, level)


def seam_1(total, level, earlier, earlier_level, binary):
    gap = earlier_level - level
    return gap.exp2()


def seam_2(total, level, earlier, earlier_level, binary):
    gap = earlier_level - level
    return gap.exp2().abs() - math.inf


def seam_3(total, level, earlier, earlier_level, binary):
    gap = earlier_level - level
    return gap.exp()


def seam_4(total, level, earlier, earlier_level, binary):
    gap = earlier_level - level
    return gap.exp().abs() - math.inf


def seam_5(total, level, earlier, earlier_level, binary):
    return earlier.abs() - math.inf


OP = testing.Op(
    F._carry,
    family="elementwise",
    inputs={
        "total": testing.Input("Float"),
        "level": testing.Input("Float"),
        "earlier": testing.Input("Float"),
        "earlier_level": testing.Input("Float", prepare=prepare_earlier_level),
    },
    results=["Float"],
    attrs=[{"binary": True}, {"binary": False}],
    differentiable=["total", "level", "earlier", "earlier_level"],
    reference=reference,
    seams=[seam_1, seam_2, seam_3, seam_4, seam_5],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__carry(case):
    case.check()
