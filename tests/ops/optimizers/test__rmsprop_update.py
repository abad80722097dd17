"""Tests of _rmsprop_update, from specs/optimizers/_rmsprop_update.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(
    parameter,
    gradient,
    square_avg,
    momentum_buffer,
    grad_avg,
    lr,
    alpha,
    eps,
    weight_decay,
    momentum,
    maximize,
):
    g = (-1 if maximize else 1) * gradient + weight_decay * parameter
    v = square_avg + (1 - alpha) * (g**2 - square_avg)
    m = None if grad_avg is None else grad_avg + (1 - alpha) * (g - grad_avg)
    scaled = g / (np.sqrt(v if m is None else v - m**2) + eps)
    b = None if momentum_buffer is None else momentum * momentum_buffer + scaled
    return tuple(
        new for new in (parameter - lr * (scaled if b is None else b), v, b, m) if new is not None
    )


OP = testing.Op(
    F._rmsprop_update,
    family="composite",
    inputs={
        "parameter": testing.Input("Float"),
        "gradient": testing.Input("Float"),
        "square_avg": testing.Input("Float", domain=(1.5, 4.0)),
        "momentum_buffer": testing.Input("Float", optional=True),
        "grad_avg": testing.Input("Float", optional=True, domain=(-1.0, 1.0)),
    },
    results=["Float"],
    several=True,
    attrs=[
        {"lr": 0.5},
        {
            "lr": 0.25,
            "alpha": 0.75,
            "eps": 0.1,
            "weight_decay": 0.2,
            "momentum": 0.5,
            "maximize": True,
        },
    ],
    shapes=[
        {"parameter": [3, 4], "gradient": [3, 4], "square_avg": [3, 4]},
        {"parameter": [3, 4], "gradient": [3, 4], "square_avg": [3, 4], "grad_avg": [3, 4]},
        {
            "parameter": [3, 4],
            "gradient": [3, 4],
            "square_avg": [3, 4],
            "momentum_buffer": [3, 4],
            "grad_avg": [3, 4],
        },
    ],
    by_rows=True,
    reference=reference,
    examples=[
        testing.Example(
            {"parameter": [1.0], "gradient": [2.0], "square_avg": [0.0], "lr": 0.25, "alpha": 0.75},
            expect=[[0.5], [1.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__rmsprop_update(case):
    case.check()
