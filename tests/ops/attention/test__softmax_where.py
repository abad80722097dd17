"""Tests of _softmax_where, from specs/attention/_softmax_where.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(shown, scores):
    return scipy.special.softmax(np.atleast_1d(np.where(shown, scores, -np.inf)), -1).reshape(
        np.broadcast(shown, scores).shape
    )


def prepare_shown(shown, scores):
    return shown | (np.indices(shown.shape)[-1] == 0 if shown.ndim else True)


OP = testing.Op(
    F._softmax_where,
    family="composite",
    inputs={
        "shown": testing.Input("Bool", prepare=prepare_shown),
        "scores": testing.Input("Float"),
    },
    results=["Float"],
    shapes=[{"shown": [4, 5], "scores": [3, 4, 5]}],
    by_rows=True,
    differentiable=["scores"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__softmax_where(case):
    case.check()
