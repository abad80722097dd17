"""Tests of _adadelta_update, from specs/optimizers/_adadelta_update.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(parameter, gradient, square_avg, acc_delta, lr, rho, eps, weight_decay, maximize):
    g = (-1 if maximize else 1) * gradient + weight_decay * parameter
    v = np.average([square_avg, g**2], 0, [rho, 1 - rho])
    step = g * np.sqrt((acc_delta + eps) / (v + eps))
    return parameter - lr * step, v, np.average([acc_delta, step**2], 0, [rho, 1 - rho])


OP = testing.Op(
    F._adadelta_update,
    family="composite",
    inputs={
        "parameter": testing.Input("Float"),
        "gradient": testing.Input("Float"),
        "square_avg": testing.Input("Float", domain=(0.1, 4.0)),
        "acc_delta": testing.Input("Float", domain=(0.1, 4.0)),
    },
    results=["Float"],
    several=True,
    attrs=[{}, {"lr": 0.25, "rho": 0.5, "eps": 0.1, "weight_decay": 0.2, "maximize": True}],
    shapes=[{"parameter": [3, 4], "gradient": [3, 4], "square_avg": [3, 4], "acc_delta": [3, 4]}],
    by_rows=True,
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__adadelta_update(case):
    case.check()
