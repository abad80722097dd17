"""Tests of _bisect_floats, from specs/sorting/_bisect_floats.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(rows, values, steps, right):
    return (rows[:, None] <= values[..., None] if right else rows[:, None] < values[..., None]).sum(
        -1
    )


def prepare_rows(rows, values, steps, right):
    return np.sort(rows)


OP = testing.Op(
    F._bisect_floats,
    family="loops",
    inputs={
        "rows": testing.Input("Float", shape="R, N", prepare=prepare_rows),
        "values": testing.Input("Float", shape="R, M"),
    },
    results=["Int"],
    result_shapes=["R, M"],
    attrs=[{"steps": 6, "right": False}, {"steps": 20, "right": True}],
    body="""
for r, m in ndindex(R, M):
    value, found = values[r, m], 0
    for bit in reversed(range(steps)):
        further = found + (1 << bit)
        probe = rows[r, min(max(further - 1, 0), N - 1)]
        is_before = probe <= value or isnan(value) if right else not (probe >= value or isnan(probe))
        found = further if is_before and further <= N else found
    out[r, m] = found
""",
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__bisect_floats(case):
    case.check()
