"""Tests of cosine_embedding_loss, from specs/loss/cosine_embedding_loss.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x1, x2, target, margin, reduction):
    cosine = (x1 * x2).sum(-1) / np.sqrt(((x1**2).sum(-1) + 1e-12) * ((x2**2).sum(-1) + 1e-12))
    losses = np.where(target == 1, 1 - cosine, np.maximum(cosine - margin, 0))
    return {"none": losses, "mean": losses.mean(), "sum": losses.sum()}[reduction]


def prepare_target(x1, x2, target, margin, reduction):
    return np.where(target > 0, 1, -1)


OP = testing.Op(
    fw.cosine_embedding_loss,
    family="composite",
    inputs={
        "x1": testing.Input("Float", shape="..., D"),
        "x2": testing.Input("Float", shape="..., D"),
        "target": testing.Input("Numeric", shape="...", prepare=prepare_target),
    },
    results=["Float"],
    attrs=[{}, {"margin": -0.25}],
    variations={"reduction": ["none", "sum"]},
    shapes=[{"x1": [5, 4], "x2": [5, 4], "target": [5]}, {"x1": [4], "x2": [4], "target": []}],
    constant=["target"],
    differentiable=["x1", "x2"],
    reference=reference,
    examples=[
        testing.Example({"x1": [[1.0, 0.0]], "x2": [[3.0, 4.0]], "target": [1]}, expect=0.4),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cosine_embedding_loss(case):
    case.check()
