"""Tests of _levelled_cumsum, from specs/cumulative/_levelled_cumsum.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(x, levels, dim, binary):
    x, levels = np.moveaxis(x, dim, -1), np.moveaxis(levels, dim, -1)
    drops = np.tril(levels[..., None, :] - levels[..., None])
    terms = np.tril(x[..., None, :] * (2 if binary else np.e) ** drops)
    return np.moveaxis(terms.sum(-1), -1, dim)


def prepare_levels(x, levels, dim, binary):
    return np.sort(levels, dim)


OP = testing.Op(
    F._levelled_cumsum,
    family="composite",
    inputs={"x": testing.Input("Float"), "levels": testing.Input("Float", prepare=prepare_levels)},
    results=["Float"],
    axes={"dim": "Dim"},
    attrs=[{"binary": True}, {"binary": False}],
    shapes=[{"x": [3, 4, 5], "levels": [3, 4, 5]}, {"x": [19], "levels": [19]}],
    differentiable=["x", "levels"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__levelled_cumsum(case):
    case.check()
