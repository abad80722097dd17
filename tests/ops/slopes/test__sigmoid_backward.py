"""Tests of _sigmoid_backward, from specs/slopes/_sigmoid_backward.toml. `framework.testing` says what they cover."""

import pytest

from framework import testing
from framework.api import functional as F


def reference(slope, result):
    return slope * (result - result**2)


OP = testing.Op(
    F._sigmoid_backward,
    family="elementwise",
    inputs={"slope": testing.Input("Float"), "result": testing.Input("Float", domain=(0.0, 1.0))},
    results=["Float"],
    differentiable=["slope", "result"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__sigmoid_backward(case):
    case.check()
