"""Tests of _repeat_heads, from specs/attention/_repeat_heads.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, heads):
    return np.repeat(x, heads // x.shape[-3], -3)


OP = testing.Op(
    F._repeat_heads,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[{"heads": 6}],
    shapes=[{"x": [2, 3, 4, 5]}, {"x": [2, 4, 5]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__repeat_heads(case):
    case.check()
