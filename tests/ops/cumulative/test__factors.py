"""Tests of _factors, from specs/cumulative/_factors.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F
from framework.trait.dtypes import working_dtype


def reference(x, dim):
    levels = np.round(np.log2(np.abs(np.cumprod(np.where(np.isfinite(x) & (x != 0), x, 1), dim))))
    powers = np.diff(levels, axis=dim, prepend=0)
    return x / 2**powers, powers, levels


def result_dtype(x, dim):
    return working_dtype(x.dtype)


OP = testing.Op(
    F._factors,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float", "Float", "Float"],
    axes={"dim": "Dim"},
    several=True,
    shapes=[{"x": [3, 4, 5]}, {"x": [9]}],
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__factors(case):
    case.check()
