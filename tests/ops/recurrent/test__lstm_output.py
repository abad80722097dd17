"""Tests of _lstm_output, from specs/recurrent/_lstm_output.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(cell, gate):
    return scipy.special.expit(gate) * np.tanh(cell)


OP = testing.Op(
    F._lstm_output,
    family="elementwise",
    inputs={"cell": testing.Input("Float"), "gate": testing.Input("Float")},
    results=["Float"],
    differentiable=["cell", "gate"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__lstm_output(case):
    case.check()
