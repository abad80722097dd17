"""Tests of _unslice, from specs/slicing/_unslice.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, start, step, size):
    result = np.zeros((size, *np.moveaxis(x, dim, 0).shape[1:]), x.dtype)
    for index, row in enumerate(np.moveaxis(x, dim, 0)):
        result[start + index * step] = row
    return np.moveaxis(result, 0, dim)


OP = testing.Op(
    F._unslice,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{"start": 1, "step": 1, "size": 6}, {"start": 2, "step": 2, "size": 9}],
    shapes=[{"x": [2, 3, 4]}, {"x": [4]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__unslice(case):
    case.check()
