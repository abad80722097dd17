"""Tests of _adam_update, from specs/optimizers/_adam_update.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(
    parameter,
    gradient,
    exp_avg,
    exp_avg_sq,
    max_exp_avg_sq,
    step,
    lr,
    beta1,
    beta2,
    eps,
    weight_decay,
    decoupled_weight_decay,
    maximize,
):
    decay = weight_decay * parameter
    g = (-1 if maximize else 1) * gradient + (0 if decoupled_weight_decay else decay)
    m = exp_avg + (1 - beta1) * (g - exp_avg)
    v = exp_avg_sq + (1 - beta2) * (g**2 - exp_avg_sq)
    kept = (m, v) if max_exp_avg_sq is None else (m, v, np.maximum(max_exp_avg_sq, v))
    change = m / (1 - beta1**step) / (np.sqrt(kept[-1] / (1 - beta2**step)) + eps)
    return parameter - lr * (change + (decay if decoupled_weight_decay else 0)), *kept


OP = testing.Op(
    F._adam_update,
    family="composite",
    inputs={
        "parameter": testing.Input("Float"),
        "gradient": testing.Input("Float"),
        "exp_avg": testing.Input("Float"),
        "exp_avg_sq": testing.Input("Float", domain=(0.1, 4.0)),
        "max_exp_avg_sq": testing.Input("Float", optional=True, domain=(0.1, 4.0)),
    },
    results=["Float"],
    several=True,
    attrs=[
        {"lr": 0.5},
        {
            "step": 3,
            "lr": 0.25,
            "beta1": 0.5,
            "beta2": 0.75,
            "eps": 0.1,
            "weight_decay": 0.2,
            "maximize": True,
        },
        {"step": 7, "lr": 0.25, "weight_decay": 0.2, "decoupled_weight_decay": True},
    ],
    shapes=[
        {"parameter": [3, 4], "gradient": [3, 4], "exp_avg": [3, 4], "exp_avg_sq": [3, 4]},
        {
            "parameter": [3, 4],
            "gradient": [3, 4],
            "exp_avg": [3, 4],
            "exp_avg_sq": [3, 4],
            "max_exp_avg_sq": [3, 4],
        },
    ],
    by_rows=True,
    reference=reference,
    examples=[
        testing.Example(
            {
                "parameter": [1.0],
                "gradient": [2.0],
                "exp_avg": [0.0],
                "exp_avg_sq": [0.0],
                "lr": 0.25,
                "beta1": 0.5,
                "beta2": 0.75,
            },
            expect=[[0.75], [1.0], [1.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__adam_update(case):
    case.check()
