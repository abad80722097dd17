"""Tests of _below_peak, from specs/activation/_below_peak.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F
from framework.trait.dtypes import working_dtype


def reference(x, dim):
    return x - np.max(x, axis=dim, keepdims=True)


def result_dtype(x, dim):
    return working_dtype(x.dtype)


OP = testing.Op(
    F._below_peak,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__below_peak(case):
    case.check()
