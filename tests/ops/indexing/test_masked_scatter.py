"""Tests of masked_scatter, from specs/indexing/masked_scatter.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

import framework as fw
from framework import testing


def reference(x, mask, source):
    y, chosen = (np.array(each) for each in np.broadcast_arrays(x, mask))
    y[chosen] = source.ravel()[: chosen.sum()]
    return y


OP = testing.Op(
    fw.masked_scatter,
    family="composite",
    inputs={
        "x": testing.Input("Kind"),
        "mask": testing.Input("Bool"),
        "source": testing.Input("Kind"),
    },
    results=["Kind"],
    shapes=[
        {"x": [3, 4], "mask": [3, 4], "source": [2, 7]},
        {"x": [3, 4], "mask": [4], "source": [12]},
    ],
    differentiable=["x", "source"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [1.0, 2.0, 3.0], "mask": [True, False, True], "source": [7.0, 8.0, 9.0]},
            expect=[7.0, 2.0, 8.0],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test_masked_scatter(case):
    case.check()
