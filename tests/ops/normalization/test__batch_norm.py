"""Tests of _batch_norm, from specs/normalization/_batch_norm.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, eps, weight, bias):
    last = np.moveaxis(x, 1, -1)
    axes = tuple(range(x.ndim - 1))
    mean, variance = last.mean(axes), last.var(axes)
    output = (last - mean) / np.sqrt(variance + eps) * (1 if weight is None else weight)
    return np.moveaxis(output + (0 if bias is None else bias), -1, 1), mean, variance


OP = testing.Op(
    F._batch_norm,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "weight": testing.Input("Float", optional=True),
        "bias": testing.Input("Float", optional=True),
    },
    results=["Float", "Float", "Float"],
    several=True,
    attrs=[{"eps": 0.001}, {"eps": 0.5}],
    shapes=[
        {"x": [4, 3, 2, 11], "weight": [3], "bias": [3]},
        {"x": [2, 3, 19]},
        {"x": [6, 3], "weight": [3]},
    ],
    differentiable=["x", "weight", "bias"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__batch_norm(case):
    case.check()
