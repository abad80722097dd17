"""Tests of _extreme_backward, from specs/reduction/_extreme_backward.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(slope, chosen, ties):
    return np.select([chosen], [slope / ties])


OP = testing.Op(
    F._extreme_backward,
    family="elementwise",
    inputs={
        "slope": testing.Input("Float"),
        "chosen": testing.Input("Bool"),
        "ties": testing.Input("Float", domain=(1.0, math.inf)),
    },
    results=["Float"],
    differentiable=["slope", "ties"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__extreme_backward(case):
    case.check()
