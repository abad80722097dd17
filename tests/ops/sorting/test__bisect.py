"""Tests of _bisect, from specs/sorting/_bisect.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(rows, values, right):
    return (rows[:, None] <= values[..., None] if right else rows[:, None] < values[..., None]).sum(
        -1
    )


def prepare_rows(rows, values, right):
    return np.sort(rows)


OP = testing.Op(
    F._bisect,
    family="composite",
    inputs={
        "rows": testing.Input("Numeric", prepare=prepare_rows),
        "values": testing.Input("Numeric"),
    },
    results=["Int"],
    attrs=[{"right": False}, {"right": True}],
    shapes=[{"rows": [3, 8], "values": [3, 5]}, {"rows": [2, 37], "values": [2, 20]}],
    large=[{"rows": [3, 50], "values": [3, 60001]}],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__bisect(case):
    case.check()
