"""Tests of _running_extreme_index, from specs/cumulative/_running_extreme_index.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, dim, largest):
    def indices(line):
        pick = np.argmax if largest else np.argmin
        return np.array([end - pick(line[end::-1]) for end in range(len(line))], int)

    return np.apply_along_axis(indices, dim, x)


OP = testing.Op(
    F._running_extreme_index,
    family="composite",
    inputs={"x": testing.Input("Kind")},
    results=["Int"],
    axes={"dim": "Dim"},
    attrs=[{"largest": True}, {"largest": False}],
    shapes=[{"x": [3, 4, 5]}, {"x": [70]}],
    large=[{"x": [150, 1100]}],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__running_extreme_index(case):
    case.check()
