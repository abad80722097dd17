"""Tests of gaussian_nll_loss, from specs/loss/gaussian_nll_loss.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, target, var, full, eps, reduction):
    variance = np.maximum(var[..., None] if 0 < var.ndim < x.ndim else var, eps)
    losses = (
        -scipy.stats.norm.logpdf(target, x, np.sqrt(variance)) - (not full) * np.log(2 * np.pi) / 2
    )
    return {"none": losses, "mean": losses.mean(), "sum": losses.sum()}[reduction]


OP = testing.Op(
    fw.gaussian_nll_loss,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "target": testing.Input("Float"),
        "var": testing.Input("Float", domain=(0.01, math.inf)),
    },
    results=["Float"],
    attrs=[{}, {"full": True}],
    variations={"eps": [7.5e-07], "reduction": ["none", "sum"]},
    shapes=[
        {"x": [3, 4], "target": [3, 4], "var": [3, 4]},
        {"x": [3, 4], "target": [3, 4], "var": [3]},
    ],
    differentiable=["x", "target", "var"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0], "target": [3.0], "var": [1.0]}, expect=2.0),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_gaussian_nll_loss(case):
    case.check()
