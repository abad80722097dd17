"""Tests of _attention, from specs/attention/_attention.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(query, key, value, scale, is_causal, mask):
    group = query.shape[-3] // key.shape[-3] if query.shape[:-2] != key.shape[:-2] else 1
    key, value = (np.repeat(x, group, -3) if group > 1 else x for x in (key, value))
    scores = np.einsum("...le,...se->...ls", query, key) * scale + (0 if mask is None else mask)
    hidden = ~np.tri(*scores.shape[-2:], dtype=bool) & is_causal
    weights = scipy.special.softmax(np.where(hidden, -np.inf, scores), axis=-1)
    return weights @ value


OP = testing.Op(
    F._attention,
    family="composite",
    inputs={
        "query": testing.Input("Float"),
        "key": testing.Input("Float"),
        "value": testing.Input("Float"),
        "mask": testing.Input("Float", optional=True),
    },
    results=["Float"],
    attrs=[{"scale": 0.3, "is_causal": False}, {"scale": 0.5, "is_causal": True}],
    shapes=[
        {"query": [2, 3, 4, 5], "key": [2, 3, 7, 5], "value": [2, 3, 7, 3]},
        {"query": [2, 4, 5], "key": [2, 3, 5], "value": [2, 3, 6], "mask": [4, 3]},
        {"query": [2, 6, 4, 5], "key": [2, 2, 7, 5], "value": [2, 2, 7, 3]},
        {"query": [5, 2], "key": [3, 2], "value": [3, 2]},
    ],
    large=[{"query": [3, 205, 19], "key": [3, 290, 19], "value": [3, 290, 70]}],
    differentiable=["query", "key", "value", "mask"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__attention(case):
    case.check()
