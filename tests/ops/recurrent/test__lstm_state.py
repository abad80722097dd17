"""Tests of _lstm_state, from specs/recurrent/_lstm_state.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(cell, forget, admit, candidate):
    return scipy.special.expit(forget) * cell + scipy.special.expit(admit) * np.tanh(candidate)


OP = testing.Op(
    F._lstm_state,
    family="elementwise",
    inputs={
        "cell": testing.Input("Float"),
        "forget": testing.Input("Float"),
        "admit": testing.Input("Float"),
        "candidate": testing.Input("Float"),
    },
    results=["Float"],
    differentiable=["cell", "forget", "admit", "candidate"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__lstm_state(case):
    case.check()
