"""Tests of _tanh_backward, from specs/slopes/_tanh_backward.toml. `framework.testing` says what they cover."""

import pytest

from framework import testing
from framework.api import functional as F


def reference(slope, result):
    return slope * (1 - result) * (1 + result)


OP = testing.Op(
    F._tanh_backward,
    family="elementwise",
    inputs={"slope": testing.Input("Float"), "result": testing.Input("Float", domain=(-1.0, 1.0))},
    results=["Float"],
    differentiable=["slope", "result"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__tanh_backward(case):
    case.check()
