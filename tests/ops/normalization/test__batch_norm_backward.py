"""Tests of _batch_norm_backward, from specs/normalization/_batch_norm_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(slope, mean_slope, variance_slope, x, eps, weight):
    last, slopes, axes = np.moveaxis(x, 1, -1), np.moveaxis(slope, 1, -1), tuple(range(x.ndim - 1))
    deviation = np.sqrt(last.var(axes) + eps)
    standard = (last - last.mean(axes)) / deviation
    scaled = slopes * (1 if weight is None else weight)
    direct = (scaled - scaled.mean(axes) - standard * np.mean(scaled * standard, axes)) / deviation
    through_statistics = (mean_slope + 2 * variance_slope * standard * deviation) / np.prod(
        last.shape[:-1]
    )
    return (
        np.moveaxis(direct + through_statistics, -1, 1),
        np.sum(slopes * standard, axes),
        slopes.sum(axes),
    )


OP = testing.Op(
    F._batch_norm_backward,
    family="composite",
    inputs={
        "slope": testing.Input("Float"),
        "mean_slope": testing.Input("Float"),
        "variance_slope": testing.Input("Float"),
        "x": testing.Input("Float"),
        "weight": testing.Input("Float", optional=True),
    },
    results=["Float", "Float", "Float"],
    several=True,
    attrs=[{"eps": 0.001}, {"eps": 0.5}],
    shapes=[
        {
            "slope": [4, 3, 2, 11],
            "mean_slope": [3],
            "variance_slope": [3],
            "x": [4, 3, 2, 11],
            "weight": [3],
        },
        {"slope": [2, 3, 19], "mean_slope": [3], "variance_slope": [3], "x": [2, 3, 19]},
        {"slope": [6, 3], "mean_slope": [3], "variance_slope": [3], "x": [6, 3]},
    ],
    differentiable=["slope", "mean_slope", "variance_slope", "x", "weight"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__batch_norm_backward(case):
    case.check()
