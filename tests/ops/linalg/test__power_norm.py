"""Tests of _power_norm, from specs/linalg/_power_norm.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, ord, dim, keepdim, factor):
    return factor * np.sum(np.abs(x) ** ord, axis=dim, keepdims=keepdim) ** (1 / ord)


OP = testing.Op(
    F._power_norm,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    attrs=[{"ord": 2}, {"ord": 1}, {"ord": 3}, {"ord": -1.5}, {"ord": 0.5}],
    variations={"factor": [0.75]},
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__power_norm(case):
    case.check()
