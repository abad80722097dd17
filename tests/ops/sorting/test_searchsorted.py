"""Tests of searchsorted, from specs/sorting/searchsorted.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing
from framework.trait.kinds import Int


def reference(sorted_sequence, values, out_int32, right, side, sorter):
    rows = np.sort(sorted_sequence)
    rows = rows[..., None, :] if rows.ndim > 1 else rows
    return (
        rows <= values[..., None] if right or side == "right" else rows < values[..., None]
    ).sum(-1)


def prepare_sorted_sequence(sorted_sequence, values, out_int32, right, side, sorter):
    return np.sort(sorted_sequence) if sorter is None else sorted_sequence


def prepare_sorter(sorted_sequence, values, out_int32, right, side, sorter):
    return np.argsort(sorted_sequence)


def result_dtype(sorted_sequence, values, out_int32, right, side, sorter):
    return "int32" if out_int32 else Int


OP = testing.Op(
    fw.searchsorted,
    family="composite",
    inputs={
        "sorted_sequence": testing.Input("Numeric", prepare=prepare_sorted_sequence),
        "values": testing.Input("Numeric"),
        "sorter": testing.Input("Int", optional=True, prepare=prepare_sorter),
    },
    results=["Int"],
    attrs=[{}, {"right": True}, {"side": "right"}, {"out_int32": True}],
    shapes=[
        {"sorted_sequence": [2, 3, 8], "values": [2, 3, 5]},
        {"sorted_sequence": [7], "values": [3, 4]},
        {"sorted_sequence": [3, 6], "values": [3, 4], "sorter": [3, 6]},
        {"sorted_sequence": [7], "values": []},
    ],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example(
            {"sorted_sequence": [1.0, 3.0, 3.0, 7.0], "values": [3.0, 0.0, 9.0]}, expect=[1, 0, 4]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_searchsorted(case):
    case.check()
