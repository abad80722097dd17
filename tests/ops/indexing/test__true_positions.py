"""Tests of _true_positions, from specs/indexing/_true_positions.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(mask):
    return np.array([i for i, holds in enumerate(mask.flat) if holds], int)


OP = testing.Op(
    F._true_positions,
    family="composite",
    inputs={"mask": testing.Input("Bool")},
    results=["Int"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__true_positions(case):
    case.check()
