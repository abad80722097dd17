"""Tests of scaled_dot_product_attention, from specs/attention/scaled_dot_product_attention.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(query, key, value, attn_mask, dropout_p, is_causal, scale, enable_gqa):
    if enable_gqa:
        key, value = (np.repeat(x, query.shape[-3] // x.shape[-3], -3) for x in (key, value))
    scores = np.einsum("...le,...se->...ls", query, key)
    scores = scores * (query.shape[-1] ** (-0.5) if scale is None else scale)
    mask = np.tri(*scores.shape[-2:], dtype=bool) if is_causal else attn_mask
    if mask is not None:
        mask = np.where(mask, 0, -np.inf) if mask.dtype == bool else mask
        scores = scores + mask
    hidden = False if mask is None else np.isneginf(mask).all(-1, keepdims=True)
    return np.where(hidden | (dropout_p == 1), 0, scipy.special.softmax(scores, axis=-1)) @ value


OP = testing.Op(
    fw.scaled_dot_product_attention,
    family="composite",
    inputs={
        "query": testing.Input("Float"),
        "key": testing.Input("Float"),
        "value": testing.Input("Float"),
        "attn_mask": testing.Input("FloatOrBool", optional=True),
    },
    results=["Float"],
    attrs=[{}, {"is_causal": True}, {"scale": 0.3, "enable_gqa": True}, {"dropout_p": 1.0}],
    shapes=[
        {"query": [2, 6, 4, 5], "key": [2, 6, 7, 5], "value": [2, 6, 7, 3]},
        {"query": [2, 4, 5], "key": [2, 7, 5], "value": [2, 7, 3], "attn_mask": [4, 7]},
        {"query": [6, 4, 5], "key": [2, 3, 5], "value": [2, 3, 7]},
        {"query": [4, 5], "key": [3, 5], "value": [3, 2]},
    ],
    differentiable=["query", "key", "value", "attn_mask"],
    reference=reference,
    examples=[
        testing.Example(
            {
                "query": [[1.0], [1.0]],
                "key": [[2.0], [2.0]],
                "value": [[2.0], [4.0]],
                "is_causal": True,
            },
            expect=[[2.0], [3.0]],
        ),
        testing.Example(
            {
                "query": [[1.0], [1.0]],
                "key": [[2.0], [3.0]],
                "value": [[2.0], [4.0]],
                "attn_mask": [[-math.inf, -math.inf], [-math.inf, 0.0]],
            },
            expect=[[0.0], [4.0]],
            grad={"query": [[0.0], [0.0]], "value": [[0.0], [1.0]]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_scaled_dot_product_attention(case):
    case.check()
