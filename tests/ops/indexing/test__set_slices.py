"""Tests of _set_slices, from specs/indexing/_set_slices.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, src, starts, steps):
    for place in np.ndindex(src.shape):
        x[tuple(np.array(starts) + np.array(steps) * place)] = src[place]
    return x


OP = testing.Op(
    F._set_slices,
    family="composite",
    inputs={"x": testing.Input("Kind"), "src": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"starts": (0, 0), "steps": (1, 1)}, {"starts": (1, 0), "steps": (1, 2)}],
    shapes=[{"x": [4, 5], "src": [2, 3]}, {"x": [4, 5], "src": [4, 1]}],
    differentiable=["x", "src"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__set_slices(case):
    case.check()
