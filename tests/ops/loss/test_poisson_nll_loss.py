"""Tests of poisson_nll_loss, from specs/loss/poisson_nll_loss.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, target, log_input, full, eps, reduction):
    losses = np.exp(x) - target * x if log_input else x - target * np.log(x + eps)
    losses = losses + np.where(
        full & (target > 1), (target + 0.5) * np.log(target) - target + np.log(2 * np.pi) / 2, 0
    )
    return {"none": losses, "mean": losses.mean(), "sum": losses.sum()}[reduction]


def prepare_x(x, target, log_input, full, eps, reduction):
    return x if log_input else np.abs(x) + 0.1


OP = testing.Op(
    fw.poisson_nll_loss,
    family="composite",
    inputs={
        "x": testing.Input("Float", prepare=prepare_x),
        "target": testing.Input("Float", domain=(0.0, math.inf)),
    },
    results=["Float"],
    attrs=[{}, {"log_input": False, "full": True}],
    variations={"eps": [7.500000000000001e-09], "reduction": ["none", "sum"]},
    shapes=[{"x": [3, 4], "target": [3, 4]}],
    differentiable=["x", "target"],
    reference=reference,
    examples=[
        testing.Example({"x": [0.0], "target": [2.0]}, expect=1.0),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_poisson_nll_loss(case):
    case.check()
