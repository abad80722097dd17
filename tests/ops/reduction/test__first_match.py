"""Tests of _first_match, from specs/reduction/_first_match.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, wanted, dim, keepdim):
    found = np.atleast_1d(x == wanted)
    return np.where(
        found.any(dim, keepdims=keepdim), found.argmax(dim, keepdims=keepdim), found.shape[dim]
    )


OP = testing.Op(
    F._first_match,
    family="composite",
    inputs={"x": testing.Input("Kind"), "wanted": testing.Input("Kind")},
    results=["Int"],
    axes={"dim": "Dim"},
    attrs=[{"keepdim": False, "dim": 1}, {"keepdim": True, "dim": 1}],
    shapes=[{"x": [3, 9, 4], "wanted": [3, 1, 4]}],
    reference=reference,
    examples=[
        testing.Example(
            {
                "x": [[1.0, 2.0, 2.0], [0.0, 0.0, math.nan]],
                "wanted": [[2.0], [math.nan]],
                "dim": 1,
                "keepdim": False,
            },
            expect=[1, 2],
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__first_match(case):
    case.check()
