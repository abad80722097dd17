"""Tests of _log_softmax_backward, from specs/activation/_log_softmax_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(slope, result, dim):
    return slope - np.exp(result) * np.sum(slope, axis=dim, keepdims=True)


OP = testing.Op(
    F._log_softmax_backward,
    family="composite",
    inputs={"slope": testing.Input("Float"), "result": testing.Input("Float", domain=(-6.0, 0.0))},
    results=["Float"],
    axes={"dim": "Dim"},
    shapes=[{"slope": [3, 4, 5], "result": [3, 4, 5]}, {"slope": [3, 70], "result": [3, 70]}],
    by_rows=True,
    differentiable=["slope", "result"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__log_softmax_backward(case):
    case.check()
