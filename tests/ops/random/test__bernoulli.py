"""Tests of _bernoulli, from specs/random/_bernoulli.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(size, p):
    return np.random.default_rng(1).binomial(1, p, size).astype(bool)


OP = testing.Op(
    F._bernoulli,
    family="composite",
    inputs={},
    results=["Bool"],
    attrs=[
        {"size": (40, 50), "p": 0.3},
        {"size": (401, 509), "p": 0.9},
        {"size": (9,), "p": 1.0},
        {"size": (), "p": 0.0},
        {"size": (0, 2), "p": 0.5},
    ],
    random=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__bernoulli(case):
    case.check()
