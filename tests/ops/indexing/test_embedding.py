"""Tests of embedding, from specs/indexing/embedding.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq):
    return weight[x]


def prepare_x(x, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq):
    return (
        np.arange(x.size).reshape(x.shape)
        if scale_grad_by_freq
        else x.astype(int) % max(len(weight), 1)
    )


def prepare_weight(x, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq):
    if padding_idx is not None and len(weight):
        weight[padding_idx % len(weight)] = 0.5
    return (
        weight
        if max_norm is None
        else weight * max_norm / (1 + np.abs(weight).sum(-1, keepdims=True))
    )


OP = testing.Op(
    fw.embedding,
    family="composite",
    inputs={
        "x": testing.Input("Int", prepare=prepare_x),
        "weight": testing.Input("Float", prepare=prepare_weight),
    },
    results=["Float"],
    attrs=[{}, {"padding_idx": 1}, {"padding_idx": -1}],
    variations={"max_norm": [0.25], "norm_type": [1.5], "scale_grad_by_freq": [True]},
    shapes=[{"x": [2, 3], "weight": [7, 4]}, {"x": [9], "weight": [3, 2]}],
    differentiable=["weight"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1, 0, 1], "weight": [[1.0, 2.0], [3.0, 4.0]], "padding_idx": 0},
            expect=[[3.0, 4.0], [1.0, 2.0], [3.0, 4.0]],
            grad={"weight": [[0.0, 0.0], [2.0, 2.0]]},
        ),
        testing.Example(
            {"x": [0, 1], "weight": [[30.0, 40.0], [1.0, 2.0]], "max_norm": 5.0},
            expect=[[2.999999994, 3.999999992], [1.0, 2.0]],
            grad={"weight": [[1.0, 1.0], [1.0, 1.0]]},
            atol=1e-09,
        ),
        testing.Example(
            {"x": [1, 1, 0], "weight": [[1.0], [2.0]], "scale_grad_by_freq": True},
            expect=[[2.0], [2.0], [1.0]],
            grad={"weight": [[1.0], [1.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_embedding(case):
    case.check()
