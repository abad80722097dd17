"""Tests of _radam_update, from specs/optimizers/_radam_update.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(
    parameter,
    gradient,
    exp_avg,
    exp_avg_sq,
    step,
    lr,
    beta1,
    beta2,
    eps,
    weight_decay,
    decoupled_weight_decay,
    maximize,
):
    g = (-1 if maximize else 1) * gradient + (not decoupled_weight_decay) * weight_decay * parameter
    m, v = exp_avg + (1 - beta1) * (g - exp_avg), exp_avg_sq + (1 - beta2) * (g**2 - exp_avg_sq)
    limit = (1 + beta2) / (1 - beta2)
    rho = limit - 2 * step / (beta2 ** (-step) - 1)
    scale = (
        np.sqrt((rho - 4) * (rho - 2) / rho * limit / (limit - 4) / (limit - 2) * (1 - beta2**step))
        / (np.sqrt(v) + eps)
        if rho > 5
        else 1
    )
    return (
        parameter * (1 - decoupled_weight_decay * lr * weight_decay)
        - lr * scale * m / (1 - beta1**step),
        m,
        v,
    )


OP = testing.Op(
    F._radam_update,
    family="composite",
    inputs={
        "parameter": testing.Input("Float"),
        "gradient": testing.Input("Float"),
        "exp_avg": testing.Input("Float"),
        "exp_avg_sq": testing.Input("Float", domain=(0.1, 4.0)),
    },
    results=["Float"],
    several=True,
    attrs=[
        {"lr": 0.5, "weight_decay": 0.2},
        {
            "step": 9,
            "lr": 0.25,
            "beta2": 0.9,
            "eps": 0.1,
            "weight_decay": 0.2,
            "decoupled_weight_decay": True,
            "maximize": True,
        },
    ],
    variations={"beta1": [0.675]},
    shapes=[{"parameter": [3, 4], "gradient": [3, 4], "exp_avg": [3, 4], "exp_avg_sq": [3, 4]}],
    by_rows=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__radam_update(case):
    case.check()
