"""Tests of gumbel_softmax, from specs/activation/gumbel_softmax.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

import framework as fw
from framework import testing


def reference(logits, tau, hard, dim):
    soft = scipy.special.softmax(
        (logits + np.random.default_rng(1).gumbel(size=logits.shape)) / tau, dim
    )
    return (soft == soft.max(dim, keepdims=True)) * 1.0 if hard else soft


OP = testing.Op(
    fw.gumbel_softmax,
    family="composite",
    inputs={"logits": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dim"},
    attrs=[{}, {"tau": 2.0}],
    variations={"hard": [True]},
    shapes=[{"logits": [40, 50]}],
    surrogate=True,
    random=True,
    differentiable=["logits"],
    reference=reference,
    examples=[
        testing.Example(
            {"logits": [0.0, 100.0], "hard": True}, expect=[0.0, 1.0], grad={"logits": [0.0, 0.0]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_gumbel_softmax(case):
    case.check()
