"""Tests of _half_deviations, from specs/statistics/_half_deviations.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F
from framework.trait.dtypes import working_dtype


def reference(x, dim):
    centre = np.mean(x, axis=dim, keepdims=True)
    return (x - centre) / 2, centre


def result_dtype(x, dim):
    return working_dtype(x.dtype)


OP = testing.Op(
    F._half_deviations,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float", "Float"],
    axes={"dim": "Dims"},
    several=True,
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example({"x": [1.0, 5.0], "dim": 0}, expect=[[-1.0, 1.0], [3.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__half_deviations(case):
    case.check()
