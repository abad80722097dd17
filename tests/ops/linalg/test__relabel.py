"""Tests of _relabel, from specs/linalg/_relabel.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, term, result):
    return np.einsum(f"{term}->{result}", x)


OP = testing.Op(
    F._relabel,
    family="composite",
    inputs={"x": testing.Input("Numeric")},
    results=["Numeric"],
    attrs=[
        {"term": "iji", "result": "ji"},
        {"term": "ijk", "result": "ki"},
        {"term": "ijk", "result": "ijk"},
        {"term": "iji", "result": ""},
    ],
    shapes=[{"x": [3, 4, 3]}],
    differentiable=["x"],
    reference=reference,
    examples=[
        testing.Example(
            {"x": [[1.0, 2.0], [3.0, 4.0]], "term": "ii", "result": "i"}, expect=[1.0, 4.0]
        ),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__relabel(case):
    case.check()
