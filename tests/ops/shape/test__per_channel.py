"""Tests of _per_channel, from specs/shape/_per_channel.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, rank):
    return np.expand_dims(x, tuple(range(1, rank - 1)))


OP = testing.Op(
    F._per_channel,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[{"rank": 2}, {"rank": 4}],
    shapes=[{"x": [3]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__per_channel(case):
    case.check()
