"""Tests of _permute, from specs/shape/_permute.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dims):
    return np.transpose(x, dims)


OP = testing.Op(
    F._permute,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{"dims": (1, 2, 0)}, {"dims": (0, 2, 1)}],
    shapes=[{"x": [2, 3, 4]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__permute(case):
    case.check()
