"""Tests of gated_norm, from specs/normalization/gated_norm.toml. `framework.testing` says what they cover."""

import mamba_ops as own
import numpy as np
import pytest
import scipy

from framework import testing


def reference(x, gate, weight, eps):
    y = x * gate * scipy.special.expit(gate)
    return y / np.sqrt(np.mean(y * y, -1, keepdims=True) + eps) * weight


OP = testing.Op(
    own.gated_norm,
    family="composite",
    inputs={
        "x": testing.Input("Float", shape="..., D", domain=(-1000000.0, 1000000.0)),
        "gate": testing.Input("Float", shape="..., D", domain=(-1000000.0, 1000000.0)),
        "weight": testing.Input("Float", shape="D"),
    },
    results=["Float"],
    result_shapes=["..., D"],
    variations={"eps": [7.500000000000001e-06]},
    by_rows=True,
    differentiable=["x", "gate", "weight"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_gated_norm(case):
    case.check()
