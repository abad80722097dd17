"""Tests of _attention_weights, from specs/attention/_attention_weights.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(query, key, scale, is_causal, mask, first):
    scores = np.einsum("...le,...se->...ls", query, key) * scale + (0 if mask is None else mask)
    hidden = ~np.tri(*scores.shape[-2:], first, dtype=bool) & is_causal
    weights = scipy.special.softmax(np.where(hidden, -np.inf, scores), axis=-1)
    return weights


OP = testing.Op(
    F._attention_weights,
    family="composite",
    inputs={
        "query": testing.Input("Float"),
        "key": testing.Input("Float"),
        "mask": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[
        {"scale": 0.3, "is_causal": False},
        {"scale": 0.5, "is_causal": True},
        {"scale": 0.5, "is_causal": True, "first": 2},
    ],
    shapes=[
        {"query": [2, 4, 5], "key": [2, 7, 5]},
        {"query": [2, 4, 5], "key": [3, 5], "mask": [4, 3]},
    ],
    differentiable=["query", "key", "mask"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__attention_weights(case):
    case.check()
