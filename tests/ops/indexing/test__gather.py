"""Tests of _gather, from specs/indexing/_gather.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, index):
    result = np.empty(index.shape, x.dtype)
    for place in np.ndindex(index.shape):
        source = list(place)
        source[dim] = min(max(int(index[place]), 0), x.shape[dim] - 1)
        result[place] = x[tuple(source)]
    return result


OP = testing.Op(
    F._gather,
    family="custom",
    inputs={"x": testing.Input("Kind"), "index": testing.Input("Int", domain=(-1, 5))},
    results=["Kind"],
    axes={"dim": "Dim"},
    shapes=[
        {"x": [3, 4, 5], "index": [3, 4, 5]},
        {"x": [4, 3], "index": [2, 6]},
        {"x": [4], "index": [7]},
    ],
    large=[{"x": [300, 700], "index": [300, 700]}, {"x": [9], "index": [200001]}],
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__gather(case):
    case.check()
