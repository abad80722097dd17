"""Tests of _attention_backward, from specs/attention/_attention_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(slope, query, key, value, scale, is_causal, mask):
    group = query.shape[-3] // key.shape[-3] if query.shape[:-2] != key.shape[:-2] else 1
    key, value = (np.repeat(x, group, -3) if group > 1 else x for x in (key, value))
    scores = np.einsum("...le,...se->...ls", query, key) * scale + (0 if mask is None else mask)
    hidden = ~np.tri(*scores.shape[-2:], dtype=bool) & is_causal
    weights = scipy.special.softmax(np.where(hidden, -np.inf, scores), axis=-1)
    jacobian = weights[..., None] * (np.eye(weights.shape[-1]) - weights[..., None, :])
    score_slope = scale * np.einsum("...lst,...lt->...ls", jacobian, slope @ value.mT)
    shared = [score_slope.mT @ query, weights.mT @ slope]
    if group > 1:
        shared = [sum(x[..., first::group, :, :] for first in range(group)) for x in shared]
    return score_slope @ key, shared[0], shared[1]


OP = testing.Op(
    F._attention_backward,
    family="composite",
    inputs={
        "slope": testing.Input("Float"),
        "query": testing.Input("Float"),
        "key": testing.Input("Float"),
        "value": testing.Input("Float"),
        "mask": testing.Input("Float", optional=True),
    },
    results=["Float", "Float", "Float"],
    several=True,
    attrs=[{"scale": 0.3, "is_causal": False}, {"scale": 0.5, "is_causal": True}],
    shapes=[
        {"slope": [2, 3, 4, 3], "query": [2, 3, 4, 5], "key": [2, 3, 7, 5], "value": [2, 3, 7, 3]},
        {
            "slope": [2, 4, 6],
            "query": [2, 4, 5],
            "key": [2, 3, 5],
            "value": [2, 3, 6],
            "mask": [4, 3],
        },
        {"slope": [2, 6, 4, 3], "query": [2, 6, 4, 5], "key": [2, 2, 7, 5], "value": [2, 2, 7, 3]},
        {"slope": [5, 2], "query": [5, 2], "key": [3, 2], "value": [3, 2]},
    ],
    large=[
        {"slope": [3, 205, 70], "query": [3, 205, 19], "key": [3, 290, 19], "value": [3, 290, 70]}
    ],
    differentiable=["slope", "query", "key", "value", "mask"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__attention_backward(case):
    case.check()
