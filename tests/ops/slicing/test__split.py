"""Tests of _split, from specs/slicing/_split.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, sizes, dim):
    return tuple(np.split(x, np.cumsum(sizes)[:-1], dim))


OP = testing.Op(
    F._split,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    axes={"dim": "Dim"},
    several=True,
    attrs=[{"sizes": (1, 0, 3)}, {"sizes": (3,)}],
    shapes=[{"x": [4, 3, 4]}, {"x": [4]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__split(case):
    case.check()
