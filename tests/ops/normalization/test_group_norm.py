"""Tests of group_norm, from specs/normalization/group_norm.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, num_groups, weight, bias, eps):
    groups = x.reshape(len(x), num_groups, -1)
    standard = (groups - groups.mean(2, keepdims=True)) / np.sqrt(
        groups.var(2, keepdims=True) + eps
    )
    last = np.moveaxis(standard.reshape(x.shape), 1, -1)
    return np.moveaxis(
        last * (1 if weight is None else weight) + (0 if bias is None else bias), -1, 1
    )


OP = testing.Op(
    fw.group_norm,
    family="composite",
    inputs={
        "x": testing.Input("Float"),
        "weight": testing.Input("Float", optional=True),
        "bias": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[{"num_groups": 2}, {"num_groups": 1, "eps": 0.5}],
    shapes=[
        {"x": [3, 6, 4, 5], "weight": [6], "bias": [6]},
        {"x": [3, 8]},
        {"x": [2, 4, 3], "bias": [4]},
    ],
    differentiable=["x", "weight", "bias"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 3.0, 10.0, 30.0]], "num_groups": 2, "eps": 0.0},
            expect=[[-1.0, 1.0, -1.0, 1.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_group_norm(case):
    case.check()
