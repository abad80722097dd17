"""Tests of triplet_margin_loss, from specs/loss/triplet_margin_loss.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(anchor, positive, negative, margin, p, eps, swap, reduction):
    def distance(a, b):
        return np.linalg.vector_norm(a - b + eps, axis=-1, ord=p)

    apart = np.minimum(distance(anchor, negative), distance(positive, negative) if swap else np.inf)
    losses = np.maximum(margin + distance(anchor, positive) - apart, 0)
    return {"none": losses, "mean": losses.mean(), "sum": losses.sum()}[reduction]


OP = testing.Op(
    fw.triplet_margin_loss,
    family="composite",
    inputs={
        "anchor": testing.Input("Float"),
        "positive": testing.Input("Float"),
        "negative": testing.Input("Float"),
    },
    results=["Float"],
    attrs=[{}, {"margin": 2.0, "p": 3.0, "swap": True}],
    variations={"eps": [7.5e-07], "reduction": ["none", "sum"]},
    shapes=[{"anchor": [5, 4], "positive": [5, 4], "negative": [5, 4]}],
    differentiable=["anchor", "positive", "negative"],
    reference=reference,
    examples=[
        testing.Example(
            {"anchor": [0.0, 0.0], "positive": [3.0, 4.0], "negative": [0.0, 2.0], "eps": 0.0},
            expect=4.0,
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_triplet_margin_loss(case):
    case.check()
