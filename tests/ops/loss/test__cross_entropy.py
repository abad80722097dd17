"""Tests of _cross_entropy, from specs/loss/_cross_entropy.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(x, labels, ignore_index, reduction):
    counted = labels != ignore_index
    losses = np.where(counted, scipy.special.logsumexp(x, 1) - x[np.arange(len(x)), labels], 0)
    return {"none": losses, "mean": losses.sum() / counted.sum(), "sum": losses.sum()}[reduction]


def prepare_labels(x, labels, ignore_index, reduction):
    return labels % x.shape[1]


OP = testing.Op(
    F._cross_entropy,
    family="composite",
    inputs={"x": testing.Input("Float"), "labels": testing.Input("Int", prepare=prepare_labels)},
    results=["Float"],
    attrs=[
        {"ignore_index": -100, "reduction": "mean"},
        {"ignore_index": 1, "reduction": "none"},
        {"ignore_index": 1, "reduction": "mean"},
        {"ignore_index": 0, "reduction": "sum"},
    ],
    shapes=[{"x": [7, 4], "labels": [7]}, {"x": [5, 70], "labels": [5]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__cross_entropy(case):
    case.check()
