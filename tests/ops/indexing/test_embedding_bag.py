"""Tests of embedding_bag, from specs/indexing/embedding_bag.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(
    x,
    weight,
    offsets,
    max_norm,
    norm_type,
    scale_grad_by_freq,
    mode,
    per_sample_weights,
    include_last_offset,
    padding_idx,
):
    places = np.arange(x.size).reshape(x.shape)
    bags = (
        places
        if offsets is None
        else np.split(places, offsets)[1 : len(offsets) + 1 - include_last_offset]
    )
    rows = weight[x.ravel()] * (
        1 if per_sample_weights is None else per_sample_weights.reshape(-1, 1)
    )
    y = np.zeros((len(bags), weight.shape[1]))
    for b, bag in enumerate(bags):
        kept = bag if padding_idx is None else bag[x.ravel()[bag] != padding_idx % len(weight)]
        y[b] = (
            {"sum": np.sum, "mean": np.mean, "max": np.max}[mode](rows[kept], 0) if len(kept) else 0
        )
    return y


def prepare_x(
    x,
    weight,
    offsets,
    max_norm,
    norm_type,
    scale_grad_by_freq,
    mode,
    per_sample_weights,
    include_last_offset,
    padding_idx,
):
    return x.astype(int) % max(len(weight), 1)


def prepare_offsets(
    x,
    weight,
    offsets,
    max_norm,
    norm_type,
    scale_grad_by_freq,
    mode,
    per_sample_weights,
    include_last_offset,
    padding_idx,
):
    starts = np.sort(np.ravel(offsets) % (x.size + 1))
    if include_last_offset:
        starts[-1:] = x.size
    starts[:1] = 0
    return starts.reshape(offsets.shape)


OP = testing.Op(
    fw.embedding_bag,
    family="composite",
    inputs={
        "x": testing.Input("Int", prepare=prepare_x),
        "weight": testing.Input("Float"),
        "offsets": testing.Input("Int", optional=True, prepare=prepare_offsets),
        "per_sample_weights": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[
        {"max_norm": None, "scale_grad_by_freq": False},
        {"mode": "sum", "padding_idx": -1},
        {"mode": "max", "include_last_offset": True},
        {"padding_idx": 1},
    ],
    variations={"norm_type": [1.5]},
    shapes=[
        {"x": [3, 4], "weight": [5, 2]},
        {"x": [9], "weight": [5, 3], "offsets": [4]},
        {"x": [7], "weight": [4, 2], "offsets": [3], "per_sample_weights": [7]},
    ],
    large=[{"x": [300, 5], "weight": [700, 100]}],
    loop_parts=True,
    differentiable=["weight", "per_sample_weights"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [0, 1, 1], "weight": [[1.0, 2.0], [3.0, 4.0]], "offsets": [0, 2, 2]},
            expect=[[2.0, 3.0], [0.0, 0.0], [3.0, 4.0]],
            grad={"weight": [[0.5, 0.5], [1.5, 1.5]]},
        ),
        testing.Example(
            {
                "x": [[0, 1, 2]],
                "weight": [[30.0, 40.0], [1.0, 2.0], [7.0, 7.0]],
                "max_norm": 5.0,
                "mode": "sum",
                "padding_idx": 2,
            },
            expect=[[3.999999994, 5.999999992]],
            grad={"weight": [[1.0, 1.0], [1.0, 1.0], [0.0, 0.0]]},
            atol=1e-09,
        ),
        testing.Example(
            {"x": [[1, 1, 0]], "weight": [[1.0], [2.0]], "scale_grad_by_freq": True, "mode": "sum"},
            expect=[[5.0]],
            grad={"weight": [[1.0], [1.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_embedding_bag(case):
    case.check()
