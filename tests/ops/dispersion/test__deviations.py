"""Tests of _deviations, from specs/dispersion/_deviations.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F
from framework.api.precision import working_dtype


def reference(x, dim):
    return x - np.mean(x, axis=dim, keepdims=True)


def result_dtype(x, dim):
    return working_dtype(x.dtype)


OP = testing.Op(
    F._deviations,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"x": [1.0, 5.0], "dim": 0}, expect=[-2.0, 2.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__deviations(case):
    case.check()
