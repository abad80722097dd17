"""Tests of _muon_update, from specs/optimizers/_muon_update.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(
    parameter,
    gradient,
    momentum_buffer,
    lr,
    matches_adamw,
    weight_decay,
    momentum,
    nesterov,
    ns_coefficients,
    eps,
    ns_steps,
):
    M = parameter.shape[-1]
    N = parameter.shape[-2]
    average = momentum * momentum_buffer + (1 - momentum) * gradient
    direction = momentum * average + (1 - momentum) * gradient if nesterov else average
    u, values, vh = np.linalg.svd(direction / max(np.linalg.norm(direction), eps), False)
    for _ in range(ns_steps):
        values = values * np.polyval(ns_coefficients[::-1], values**2)
    scale = np.sqrt(max(N, M) / 25 if matches_adamw else max(N, M) / max(M, 1))
    return parameter * (1 - lr * weight_decay) - scale * lr * (u * values) @ vh, average


OP = testing.Op(
    F._muon_update,
    family="composite",
    inputs={
        "parameter": testing.Input("Float", shape="N, M"),
        "gradient": testing.Input("Float", shape="N, M"),
        "momentum_buffer": testing.Input("Float", shape="N, M"),
    },
    results=["Float"],
    several=True,
    attrs=[
        {"lr": 0.5},
        {"lr": 0.25, "matches_adamw": True, "momentum": 0.5, "nesterov": False, "ns_steps": 2},
    ],
    variations={"weight_decay": [0.07500000000000001], "eps": [7.5e-08]},
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__muon_update(case):
    case.check()
