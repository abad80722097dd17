"""Tests of _running_extreme, from specs/cumulative/_running_extreme.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, largest):
    return (np.maximum if largest else np.minimum).accumulate(np.atleast_1d(x), axis=dim)


def combine_step(lhs, rhs, x, dim, largest):
    return F.maximum(lhs, rhs) if largest else F.minimum(lhs, rhs)


OP = testing.Op(
    F._running_extreme,
    family="scan",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{"largest": True}, {"largest": False}],
    reference=reference,
    combine=combine_step,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__running_extreme(case):
    case.check()
