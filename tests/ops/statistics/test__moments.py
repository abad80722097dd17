"""Tests of _moments, from specs/statistics/_moments.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F
from framework.trait.dtypes import working_dtype


def reference(x, dim, eps):
    centre = np.mean(x, axis=dim, keepdims=True)
    peak = np.max(np.abs(x - centre), axis=dim, keepdims=True, initial=np.sqrt(eps))
    scale = 2.0 ** (1 - np.frexp(peak)[1]) + 0 * peak
    variance = np.var(x, axis=dim, keepdims=True)
    return (
        (x - centre) * scale,
        1 / np.sqrt(variance + eps) / scale,
        scale,
        centre,
        variance * scale**2,
    )


def result_dtype(x, dim, eps):
    return working_dtype(x.dtype)


OP = testing.Op(
    F._moments,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float", "Float", "Float", "Float", "Float"],
    axes={"dim": "Dims"},
    several=True,
    attrs=[{"eps": 0.01}, {"eps": 0.5}],
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__moments(case):
    case.check()
