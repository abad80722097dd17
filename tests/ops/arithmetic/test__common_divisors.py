"""Tests of _common_divisors, from specs/arithmetic/_common_divisors.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, y):
    return np.gcd(x, y)


OP = testing.Op(
    F._common_divisors,
    family="loops",
    inputs={"x": testing.Input("Int", shape="N"), "y": testing.Input("Int", shape="N")},
    results=["Int"],
    result_shapes=["N"],
    body="""
for i in range(N):
    a, b = x[i], y[i]
    for turn in range(93):
        if b != 0:
            a, b = b, a % b
    out[i] = abs(a)
""",
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__common_divisors(case):
    case.check()
