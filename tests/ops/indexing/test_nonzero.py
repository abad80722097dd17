"""Tests of nonzero, from specs/indexing/nonzero.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, as_tuple):
    return np.nonzero(np.atleast_1d(x)) if as_tuple else np.argwhere(x)


def prepare_x(x, as_tuple):
    return np.where(x > 0, x, 0)


OP = testing.Op(
    fw.nonzero,
    family="composite",
    inputs={"x": testing.Input("Kind", prepare=prepare_x)},
    results=["Int"],
    several=True,
    attrs=[{}, {"as_tuple": True}],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[0.0, 2.0, 3.0], [math.nan, -0.0, 0.0]], "as_tuple": True},
            expect=[[0, 0, 1], [1, 2, 0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_nonzero(case):
    case.check()
