"""Tests of _unit_scale, from specs/reduction/_unit_scale.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, keepdim, least):
    peak = np.max(np.abs(x), axis=dim, keepdims=keepdim, initial=least)
    return np.where(peak == 0, np.inf, 2.0 ** (1 - np.frexp(peak)[1]) + 0 * peak)


def map_step(x, dim, keepdim, least):
    return x.abs()


def combine_step(lhs, rhs, x, dim, keepdim, least):
    return F.maximum(lhs, rhs)


OP = testing.Op(
    F._unit_scale,
    family="reduction",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    attrs=[{"least": 0.001}, {"least": 3.0}],
    reference=reference,
    map=map_step,
    combine=combine_step,
    examples=[
        testing.Example({"x": [[3.0, -5.0], [0.0, 0.3]], "dim": 1}, expect=[0.25, 4.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__unit_scale(case):
    case.check()
