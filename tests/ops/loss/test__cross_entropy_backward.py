"""Tests of _cross_entropy_backward, from specs/loss/_cross_entropy_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(slope, x, labels, ignore_index, reduction):
    counted = labels != ignore_index
    shares = np.where(counted, slope / (max(counted.sum(), 1) if reduction == "mean" else 1), 0)
    return (scipy.special.softmax(x, 1) - (labels[:, None] == np.arange(x.shape[1]))) * shares[
        :, None
    ]


def prepare_labels(slope, x, labels, ignore_index, reduction):
    return labels % x.shape[1]


OP = testing.Op(
    F._cross_entropy_backward,
    family="composite",
    inputs={
        "slope": testing.Input("Float"),
        "x": testing.Input("Float"),
        "labels": testing.Input("Int", prepare=prepare_labels),
    },
    results=["Float"],
    attrs=[
        {"ignore_index": -100, "reduction": "mean"},
        {"ignore_index": 1, "reduction": "none"},
        {"ignore_index": 1, "reduction": "mean"},
        {"ignore_index": 0, "reduction": "sum"},
    ],
    shapes=[{"slope": [], "x": [7, 4], "labels": [7]}, {"slope": [5], "x": [5, 70], "labels": [5]}],
    differentiable=["slope", "x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__cross_entropy_backward(case):
    case.check()
