"""Tests of _sgd_update, from specs/optimizers/_sgd_update.toml. `framework.testing` says what they cover."""

import pytest

from framework import testing
from framework.api import functional as F


def reference(
    parameter, gradient, momentum_buffer, lr, momentum, dampening, weight_decay, nesterov, maximize
):
    g = (-1 if maximize else 1) * gradient + weight_decay * parameter
    b = None if momentum_buffer is None else momentum * momentum_buffer + (1 - dampening) * g
    return (
        (parameter - lr * g,)
        if b is None
        else (parameter - lr * (g + momentum * b if nesterov else b), b)
    )


OP = testing.Op(
    F._sgd_update,
    family="composite",
    inputs={
        "parameter": testing.Input("Float"),
        "gradient": testing.Input("Float"),
        "momentum_buffer": testing.Input("Float", optional=True),
    },
    results=["Float"],
    several=True,
    attrs=[
        {"lr": 0.5},
        {"lr": 0.25, "momentum": 0.9, "dampening": 0.3, "weight_decay": 0.1},
        {"lr": 0.25, "momentum": 0.5, "nesterov": True, "maximize": True},
    ],
    shapes=[
        {"parameter": [3, 4], "gradient": [3, 4]},
        {"parameter": [3, 4], "gradient": [3, 4], "momentum_buffer": [3, 4]},
    ],
    by_rows=True,
    reference=reference,
    examples=[
        testing.Example(
            {
                "parameter": [1.0],
                "gradient": [2.0],
                "momentum_buffer": [4.0],
                "lr": 0.125,
                "momentum": 0.5,
            },
            expect=[[0.5], [4.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__sgd_update(case):
    case.check()
