"""Tests of _label_loss, from specs/loss/_label_loss.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(logs, labels, axis, ignore_index, reduction, smoothing, dtype, weight):
    weights = np.ones(logs.shape[1]) if weight is None else weight
    wanted = np.eye(len(weights))[labels] * (1 - smoothing) + smoothing / len(weights)
    counted = labels != ignore_index
    return np.sum(-logs * wanted * weights * counted[:, None]) / np.sum(weights[labels] * counted)


def prepare_labels(logs, labels, axis, ignore_index, reduction, smoothing, dtype, weight):
    return labels % logs.shape[1]


OP = testing.Op(
    F._label_loss,
    family="composite",
    inputs={
        "logs": testing.Input("Float"),
        "labels": testing.Input("Int", prepare=prepare_labels),
        "weight": testing.Input("Float", optional=True),
    },
    results=["Float"],
    axes={"axis": "Dim"},
    dtype_argument="dtype",
    attrs=[
        {"axis": 1, "ignore_index": 2, "reduction": "mean", "smoothing": 0.25, "dtype": "float64"}
    ],
    shapes=[{"logs": [7, 4], "labels": [7], "weight": [4]}, {"logs": [7, 4], "labels": [7]}],
    differentiable=["logs", "weight"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__label_loss(case):
    case.check()
