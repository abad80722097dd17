"""Tests of _reduce_bags, from specs/indexing/_reduce_bags.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(index, weight, edges, mode, skipped, factors):
    B = edges.shape[-1] - 1
    D = weight.shape[-1]
    rows = weight[index] if factors is None else weight[index] * factors[:, None]
    y = np.zeros((B, D))
    for b in range(B):
        bag = rows[edges[b] : edges[b + 1]][index[edges[b] : edges[b + 1]] != skipped]
        y[b] = {"sum": np.sum, "mean": np.mean, "max": np.max}[mode](bag, 0) if len(bag) else 0
    return y


def prepare_index(index, weight, edges, mode, skipped, factors):
    return index % len(weight) if len(weight) else np.full(index.shape, skipped)


def prepare_edges(index, weight, edges, mode, skipped, factors):
    return np.sort(edges % (len(index) + 1)) * (len(weight) > 0)


OP = testing.Op(
    F._reduce_bags,
    family="loops",
    inputs={
        "index": testing.Input("Int", shape="L", prepare=prepare_index),
        "weight": testing.Input("Float", shape="V, D"),
        "edges": testing.Input("Int", shape="B + 1", prepare=prepare_edges),
        "factors": testing.Input("Float", optional=True, shape="L"),
    },
    results=["Float"],
    result_shapes=["B, D"],
    attrs=[
        {"mode": "sum", "skipped": -1},
        {"mode": "mean", "skipped": 1},
        {"mode": "max", "skipped": 0},
    ],
    shapes=[
        {"index": [9], "weight": [5, 3], "edges": [4]},
        {"index": [7], "weight": [4, 2], "edges": [3], "factors": [7]},
    ],
    large=[{"index": [1500], "weight": [700, 100], "edges": [300]}],
    surrogate=True,
    body="""
def value(i, d):
    return weight[index[i], d] if factors is None else weight[index[i], d] * factors[i]

for b, d in ndindex(B, D):
    # The greatest is found with no gradient, so that the backward pass tapes nothing.
    total, count, best, peak = 0.0, 0, 0, 0.0
    for i in range(edges[b], edges[b + 1]):
        if skipped < 0 or index[i] != skipped:
            if mode != "max":
                total += value(i, d)
            else:
                seen = value(i, d).detach()
                if count == 0 or seen > peak or isnan(seen):
                    best, peak = i, seen
            count += 1
    if mode == "max" and count > 0:
        out[b, d] = value(best, d)
    else:
        out[b, d] = total / max(count, 1) if mode == "mean" else total
""",
    differentiable=["weight", "factors"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__reduce_bags(case):
    case.check()
