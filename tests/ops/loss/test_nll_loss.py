"""Tests of nll_loss, from specs/loss/nll_loss.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, target, weight, ignore_index, reduction):
    last = np.moveaxis(x, min(x.ndim - 1, 1), -1)
    weights = np.ones(last.shape[-1]) if weight is None else weight
    wanted = np.eye(len(weights))[target] * weights * (target != ignore_index)[..., None]
    losses = -np.sum(last * wanted, -1)
    return {"none": losses, "mean": losses.sum() / wanted.sum(), "sum": losses.sum()}[reduction]


def prepare_target(x, target, weight, ignore_index, reduction):
    return target % x.shape[min(x.ndim - 1, 1)]


OP = testing.Op(
    fw.nll_loss,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "target": testing.Input("Int", prepare=prepare_target),
        "weight": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[{}, {"ignore_index": 1}],
    variations={"reduction": ["none", "sum"]},
    shapes=[
        {"x": [7, 4], "target": [7], "weight": [4]},
        {"x": [2, 4, 3, 5], "target": [2, 3, 5]},
        {"x": [4], "target": []},
    ],
    differentiable=["x", "weight"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[-1.0, -2.0], [-math.inf, -3.0], [-math.inf, math.nan]], "target": [0, 1, -100]},
            expect=2.0,
            grad={"x": [[-0.5, 0.0], [0.0, -0.5], [0.0, 0.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_nll_loss(case):
    case.check()
