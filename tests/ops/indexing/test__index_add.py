"""Tests of _index_add, from specs/indexing/_index_add.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, index, source):
    for position, row in zip(index, np.moveaxis(source, dim, 0), strict=True):
        np.moveaxis(x, dim, 0)[min(max(int(position), 0), x.shape[dim] - 1)] += row
    return x


OP = testing.Op(
    F._index_add,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "index": testing.Input("Int", domain=(-1, 5)),
        "source": testing.Input("Kind"),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[
        {"x": [3, 4, 5], "index": [6], "source": [3, 6, 5]},
        {"x": [4, 4], "index": [4], "source": [4, 4]},
        {"x": [4], "index": [7], "source": [7]},
    ],
    large=[
        {"x": [5, 30001], "index": [7], "source": [7, 30001]},
        {"x": [30001, 5], "index": [7], "source": [30001, 7]},
        {"x": [3, 5, 9001], "index": [7], "source": [3, 7, 9001]},
    ],
    differentiable=["x", "source"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__index_add(case):
    case.check()
