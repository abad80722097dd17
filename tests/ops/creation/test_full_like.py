"""Tests of full_like, from specs/creation/full_like.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, fill_value, dtype):
    return np.full_like(x, fill_value, dtype)


OP = testing.Op(
    fw.full_like,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    dtype_argument="dtype",
    attrs=[{"fill_value": 3}, {"fill_value": -1.5}],
    reference=reference,
    examples=[
        testing.Example({"x": [3.0, 4.0], "fill_value": 7.0}, expect=[7.0, 7.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_full_like(case):
    case.check()
