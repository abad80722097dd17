"""Tests of _slogdet, from specs/factorization/_slogdet.toml. `framework.testing` says what they cover."""

import math

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x):
    return tuple(np.linalg.slogdet(x))


def prepare_x(x):
    return (x + 12 * np.eye(x.shape[-1]))[..., ::-1]


OP = testing.Op(
    F._slogdet,
    family="custom",
    inputs={"x": testing.Input("Float", shape="..., N, N", prepare=prepare_x)},
    results=["Float", "Float"],
    result_shapes=["...", "..."],
    several=True,
    shapes=[{"x": [3, 3]}, {"x": [2, 4, 4]}],
    reference=reference,
    examples=[
        testing.Example({"x": [[math.inf, 2.0], [0.5, 0.0]]}, expect=[math.nan, math.nan]),
    ],
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__slogdet(case):
    case.check()
