"""Tests of diag_embed, from specs/shape/diag_embed.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, offset, dim1, dim2):
    y = np.zeros((*x.shape[:-1], *[x.shape[-1] + abs(offset)] * 2), x.dtype)
    for place in np.ndindex(x.shape[:-1]):
        y[place] = np.diag(x[place], offset)
    return np.moveaxis(y, (-2, -1), (dim1, dim2))


OP = testing.Op(
    fw.diag_embed,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Kind"],
    attrs=[{}, {"offset": 2}, {"offset": -1, "dim1": -1, "dim2": 0}],
    shapes=[{"x": [2, 3]}, {"x": [4]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example({"x": [1.0, 2.0]}, expect=[[1.0, 0.0], [0.0, 2.0]]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_diag_embed(case):
    case.check()
