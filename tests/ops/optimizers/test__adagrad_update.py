"""Tests of _adagrad_update, from specs/optimizers/_adagrad_update.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(parameter, gradient, square_sum, lr, eps, weight_decay, maximize):
    g = (-1 if maximize else 1) * gradient + weight_decay * parameter
    return parameter - lr * g / (np.sqrt(square_sum + g**2) + eps), square_sum + g**2


OP = testing.Op(
    F._adagrad_update,
    family="composite",
    inputs={
        "parameter": testing.Input("Float"),
        "gradient": testing.Input("Float"),
        "square_sum": testing.Input("Float", domain=(0.1, 4.0)),
    },
    results=["Float"],
    several=True,
    attrs=[{"lr": 0.5}, {"lr": 0.25, "eps": 0.1, "weight_decay": 0.2, "maximize": True}],
    shapes=[{"parameter": [3, 4], "gradient": [3, 4], "square_sum": [3, 4]}],
    by_rows=True,
    reference=reference,
    examples=[
        testing.Example(
            {"parameter": [1.0], "gradient": [3.0], "square_sum": [7.0], "lr": 1.0},
            expect=[[0.25], [16.0]],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__adagrad_update(case):
    case.check()
