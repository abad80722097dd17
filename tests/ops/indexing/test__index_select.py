"""Tests of _index_select, from specs/indexing/_index_select.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, index):
    return np.take(x, index.astype(int), dim, mode="clip")


OP = testing.Op(
    F._index_select,
    family="composite",
    inputs={"x": testing.Input("Kind"), "index": testing.Input("Int", domain=(-1, 5))},
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[{"x": [3, 4, 5], "index": [6]}, {"x": [4], "index": [7]}],
    large=[{"x": [300, 400], "index": [601]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__index_select(case):
    case.check()
