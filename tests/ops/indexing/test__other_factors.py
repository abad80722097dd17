"""Tests of _other_factors, from specs/indexing/_other_factors.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(src, dim, index, shape):
    return np.array(
        [np.prod(np.delete(src, i)[np.delete(index, i) == index[i]]) for i in range(len(src))]
    )


OP = testing.Op(
    F._other_factors,
    family="composite",
    inputs={"src": testing.Input("Float"), "index": testing.Input("Int", domain=(0, 2))},
    results=["Float"],
    axes={"dim": "Dim"},
    attrs=[{"shape": (3,)}],
    shapes=[{"src": [7], "index": [7]}],
    large=[{"src": [9], "index": [9]}],
    differentiable=["src"],
    reference=reference,
    examples=[
        testing.Example(
            {"src": [5.0, 0.0, 4.0], "dim": 0, "index": [0, 0, 0], "shape": (1,)},
            expect=[0.0, 20.0, 0.0],
            grad={"src": [4.0, 9.0, 5.0]},
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__other_factors(case):
    case.check()
