"""Tests of _median_index, from specs/reduction/_median_index.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim):
    return np.take(np.argsort(x, dim, kind="stable"), [(x.shape[dim] - 1) // 2], dim)


OP = testing.Op(
    F._median_index,
    family="composite",
    inputs={"x": testing.Input("Numeric")},
    results=["Int"],
    axes={"dim": "Dim"},
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__median_index(case):
    case.check()
