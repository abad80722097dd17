"""Tests of _adaptive_max, from specs/pooling/_adaptive_max.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, size):
    y = x
    for axis, count in enumerate(size, -len(size)):
        length = x.shape[axis]
        windows = [range(n * length // count, -(-(n + 1) * length // count)) for n in range(count)]
        y = np.stack([y.take(window, axis).max(axis) for window in windows], axis)
    return y


OP = testing.Op(
    F._adaptive_max,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    attrs=[{"size": (4,)}, {"size": (3, 9)}],
    shapes=[{"x": [2, 6, 7]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__adaptive_max(case):
    case.check()
