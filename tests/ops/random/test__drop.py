"""Tests of _drop, from specs/random/_drop.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, kept, scale):
    return np.where(kept, x * scale, 0)


OP = testing.Op(
    F._drop,
    family="elementwise",
    inputs={"x": testing.Input("Float"), "kept": testing.Input("Bool")},
    results=["Float"],
    attrs=[{"scale": 1.25}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__drop(case):
    case.check()
