"""Tests of _argsort, from specs/sorting/_argsort.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, descending, count):
    def order(row):
        ranked = sorted(
            range(len(row)),
            key=lambda i: (np.isnan(row[i]), np.nan_to_num(row[i])),
            reverse=descending,
        )
        return np.array(ranked[:count], int)

    return np.apply_along_axis(order, dim, x)


OP = testing.Op(
    F._argsort,
    family="custom",
    inputs={"x": testing.Input("Kind")},
    results=["Int"],
    axes={"dim": "Dim"},
    attrs=[
        {"descending": False, "count": 3},
        {"descending": True, "count": 3},
        {"descending": True, "count": 0},
    ],
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    large=[{"x": [601, 300]}],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__argsort(case):
    case.check()
