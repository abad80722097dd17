"""Tests of _pick, from specs/reduction/_pick.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, index):
    return np.take_along_axis(x, index.reshape(len(x), 1), 1).reshape(index.shape)


OP = testing.Op(
    F._pick,
    family="composite",
    inputs={"x": testing.Input("Kind"), "index": testing.Input("Int", domain=(0, 3))},
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{"dim": 1}],
    shapes=[{"x": [3, 4], "index": [3]}, {"x": [3, 4], "index": [3, 1]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__pick(case):
    case.check()
