"""Tests of quantile, from specs/statistics/quantile.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, q, dim, keepdim, interpolation):
    return np.quantile(x, q, dim if x.ndim else None, method=interpolation, keepdims=keepdim)


OP = testing.Op(
    fw.quantile,
    family="composite",
    inputs={"x": testing.Input("Float"), "q": testing.Input("Float", domain=(0.0, 1.0))},
    results=["Float"],
    axes={"dim": "Dim"},
    variations={"interpolation": ["lower", "higher", "nearest", "midpoint"]},
    shapes=[{"x": [3, 4, 5], "q": [3]}, {"x": [7], "q": []}],
    differentiable=["x", "q"],
    reference=reference,
    examples=[
        testing.Example({"x": [4.0, 1.0, 2.0], "q": [0.5, 0.75]}, expect=[2.0, 3.0]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_quantile(case):
    case.check()
