"""Tests of _masked_softmax, from specs/attention/_masked_softmax.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(scores, mask):
    hidden = np.all(mask == -np.inf, -1, keepdims=True)
    return np.where(
        hidden, 0, scipy.special.softmax(np.where(mask == -np.inf, -np.inf, scores + mask), -1)
    )


OP = testing.Op(
    F._masked_softmax,
    family="composite",
    inputs={"scores": testing.Input("Float"), "mask": testing.Input("Float")},
    results=["Float"],
    shapes=[{"scores": [3, 4, 2], "mask": [4, 2]}],
    differentiable=["scores", "mask"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__masked_softmax(case):
    case.check()
