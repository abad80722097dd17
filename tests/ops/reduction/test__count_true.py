"""Tests of _count_true, from specs/reduction/_count_true.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(mask, dim, keepdim):
    return np.count_nonzero(mask, axis=dim, keepdims=keepdim)


def map_step(mask, dim, keepdim):
    return F.where(mask, 1, 0)


def combine_step(lhs, rhs, mask, dim, keepdim):
    return lhs + rhs


OP = testing.Op(
    F._count_true,
    family="reduction",
    inputs={"mask": testing.Input("Bool")},
    results=["Int"],
    axes={"dim": "Dims"},
    reference=reference,
    map=map_step,
    combine=combine_step,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__count_true(case):
    case.check()
