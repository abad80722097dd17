"""Tests of _flip, from specs/shape/_flip.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dims):
    return np.flip(x, dims)


OP = testing.Op(
    F._flip,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"dims": (1,)}, {"dims": (2, 0)}, {"dims": ()}],
    shapes=[{"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__flip(case):
    case.check()
