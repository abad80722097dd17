"""Tests of _other_products, from specs/reduction/_other_products.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F
from framework.trait.dtypes import working_dtype


def reference(x, dim):
    others = np.empty(x.shape)
    for place in np.ndindex(x.shape):
        without = x.copy()
        without[place] = 1
        others[place] = np.broadcast_to(np.prod(without, axis=dim, keepdims=True), x.shape)[place]
    return others


def result_dtype(x, dim):
    return working_dtype(x.dtype)


OP = testing.Op(
    F._other_products,
    family="composite",
    inputs={"x": testing.Input("Float")},
    results=["Float"],
    axes={"dim": "Dims"},
    differentiable=["x"],
    reference=reference,
    result_dtype=result_dtype,
    examples=[
        testing.Example(
            {"x": [5.0, 0.0, 4.0], "dim": 0}, expect=[0.0, 20.0, 0.0], grad={"x": [4.0, 9.0, 5.0]}
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__other_products(case):
    case.check()
