"""Tests of margin_ranking_loss, from specs/loss/margin_ranking_loss.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x1, x2, target, margin, reduction):
    losses = np.maximum(margin - target * (x1 - x2), 0)
    return {"none": losses, "mean": losses.mean(), "sum": losses.sum()}[reduction]


def prepare_target(x1, x2, target, margin, reduction):
    return np.where(target > 0, 1, -1)


OP = testing.Op(
    fw.margin_ranking_loss,
    family="composite",
    inputs={
        "x1": testing.Input("Float"),
        "x2": testing.Input("Float"),
        "target": testing.Input("Numeric", prepare=prepare_target),
    },
    results=["Float"],
    attrs=[{}, {"margin": 0.5}],
    variations={"reduction": ["none", "sum"]},
    shapes=[{"x1": [3, 4], "x2": [3, 4], "target": [3, 4]}],
    constant=["target"],
    differentiable=["x1", "x2"],
    reference=reference,
    examples=[
        testing.Example({"x1": [1.0, 1.0], "x2": [3.0, 3.0], "target": [1, -1]}, expect=1.0),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_margin_ranking_loss(case):
    case.check()
