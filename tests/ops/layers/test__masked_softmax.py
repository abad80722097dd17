"""Tests of _masked_softmax, from specs/layers/_masked_softmax.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(scores, mask):
    powers = np.exp(scores) * np.exp(mask)
    return np.nan_to_num(powers / powers.sum(-1, keepdims=True))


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
