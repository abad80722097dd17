"""Tests of unique, from specs/statistics/unique.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, sorted, return_inverse, return_counts, dim):
    values, inverse, counts = np.unique(
        x if dim is None else np.atleast_1d(x), False, True, True, dim, equal_nan=False
    )
    found = (
        values,
        *[inverse.reshape(x.shape if dim is None else -1)] * return_inverse,
        *[counts] * return_counts,
    )
    return found if found[1:] else values


def prepare_x(x, sorted, return_inverse, return_counts, dim):
    return np.sign(x) if x.dtype != bool else x


OP = testing.Op(
    fw.unique,
    family="composite",
    inputs={"x": testing.Input("Kind", prepare=prepare_x)},
    results=["Kind", "Int", "Int"],
    axes={"dim": "Dim"},
    several=True,
    attrs=[
        {},
        {"return_inverse": True},
        {"return_counts": True},
        {"return_inverse": True, "return_counts": True},
    ],
    variations={"sorted": [False]},
    shapes=[{"x": [7, 2]}, {"x": [30]}],
    reference=reference,
    examples=[
        testing.Example({"x": [3.0, 1.0, 3.0]}, expect=[1.0, 3.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_unique(case):
    case.check()
