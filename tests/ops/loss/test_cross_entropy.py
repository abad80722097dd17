"""Tests of cross_entropy, from specs/loss/cross_entropy.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(x, target, weight, ignore_index, reduction, label_smoothing):
    axis = min(x.ndim - 1, 1)
    logs = np.moveaxis(scipy.special.log_softmax(x, axis), axis, -1)
    weights = np.ones(x.shape[axis]) if weight is None else weight
    if target.dtype.kind == "f":
        wanted, counted, total = np.moveaxis(target, axis, -1), 1, x.size / len(weights)
    else:
        wanted, counted = np.eye(len(weights))[target], target != ignore_index
        total = np.sum(weights[target] * counted)
    wanted = wanted * (1 - label_smoothing) + label_smoothing / len(weights)
    losses = -np.sum(logs * wanted * weights, -1) * counted
    return {"none": losses, "mean": losses.sum() / total, "sum": losses.sum()}[reduction]


OP = testing.Op(
    fw.cross_entropy,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "target": testing.Input("Numeric"),
        "weight": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[{}, {"label_smoothing": 0.25}],
    variations={"ignore_index": [-99], "reduction": ["none", "sum"]},
    shapes=[
        {"x": [7, 4], "target": [7, 4], "weight": [4]},
        {"x": [2, 4, 3], "target": [2, 4, 3]},
        {"x": [4], "target": [4]},
    ],
    differentiable=["x", "target", "weight"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[0.0, 0.0], [1000.0, 0.0]], "target": [1, 1], "reduction": "none"},
            expect=[0.693147181, 1000.0],
            grad={"x": [[0.5, -0.5], [1.0, -1.0]]},
            atol=1e-09,
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_cross_entropy(case):
    case.check()
