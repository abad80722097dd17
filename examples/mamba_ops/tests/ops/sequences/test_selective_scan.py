"""Tests of selective_scan, from specs/sequences/selective_scan.toml. `framework.testing` says what they cover."""

import mamba_ops as own
import numpy as np
import pytest

from framework import testing


def reference(x, delta, a, b, c):
    T = x.shape[-2]
    h, y = 0, np.zeros(x.shape)
    for t in range(T):
        step = delta[..., t, :, None]
        h = np.exp(step * a) * h + step * x[..., t, :, None] * b[..., t, None, :]
        y[..., t, :] = (h * c[..., t, None, :]).sum(-1)
    return y


OP = testing.Op(
    own.selective_scan,
    family="loops",
    inputs={
        "x": testing.Input("Float", shape="..., T, D"),
        "delta": testing.Input("Float", shape="..., T, D", domain=(0, 1)),
        "a": testing.Input("Float", shape="D, S", domain=(-2, 0)),
        "b": testing.Input("Float", shape="..., T, S"),
        "c": testing.Input("Float", shape="..., T, S"),
    },
    results=["Float"],
    result_shapes=["..., T, D"],
    body="""
for d in range(D):
    h = zeros(S)
    for t in range(T):
        for s in range(S):
            h[s] = exp(delta[t, d] * a[d, s]) * h[s] + delta[t, d] * x[t, d] * b[t, s]
        out[t, d] = sum(h[s] * c[t, s] for s in range(S))
""",
    differentiable=["x", "delta", "a", "b", "c"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_selective_scan(case):
    case.check()
