"""Tests of _unpool, from specs/pooling/_unpool.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, indices, size):
    y = np.zeros((*x.shape[:-1], size))
    np.put_along_axis(y, indices, x, -1)
    return y


OP = testing.Op(
    F._unpool,
    family="loops",
    inputs={
        "x": testing.Input("Float", shape="..., L"),
        "indices": testing.Input("Int", shape="..., L", domain=(0, 6)),
    },
    results=["Float"],
    result_shapes=["..., size"],
    attrs=[{"size": 7}],
    body="""
for i in range(L):
    out[indices[i]] = x[i]
""",
    differentiable=["x"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__unpool(case):
    case.check()
