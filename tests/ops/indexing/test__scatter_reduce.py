"""Tests of _scatter_reduce, from specs/indexing/_scatter_reduce.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, index, src, reduce):
    fold = {"sum": np.add, "prod": np.multiply, "amax": np.maximum, "amin": np.minimum}[reduce]
    for place in np.ndindex(index.shape):
        target = list(place)
        target[dim] = min(max(int(index[place]), 0), x.shape[dim] - 1)
        x[tuple(target)] = fold(x[tuple(target)], src[place])
    return x


OP = testing.Op(
    F._scatter_reduce,
    family="custom",
    inputs={
        "x": testing.Input("Kind"),
        "index": testing.Input("Int", domain=(-1, 5)),
        "src": testing.Input("Kind"),
    },
    results=["Kind"],
    axes={"dim": "Dim"},
    attrs=[{"reduce": "sum"}, {"reduce": "prod"}, {"reduce": "amax"}, {"reduce": "amin"}],
    shapes=[
        {"x": [3, 4, 5], "index": [3, 4, 5], "src": [3, 4, 5]},
        {"x": [4, 3], "index": [2, 6], "src": [2, 6]},
        {"x": [4], "index": [7], "src": [7]},
    ],
    large=[{"x": [6, 30001], "index": [6, 30001], "src": [6, 30001]}],
    differentiable=["x", "src"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__scatter_reduce(case):
    case.check()
