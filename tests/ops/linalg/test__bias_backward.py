"""Tests of _bias_backward, from specs/linalg/_bias_backward.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(slope):
    return np.einsum("ij->j", slope.reshape(np.prod(slope.shape[:-1]), slope.shape[-1]))


OP = testing.Op(
    F._bias_backward,
    family="composite",
    inputs={"slope": testing.Input("Float")},
    results=["Float"],
    shapes=[{"slope": [3, 4]}, {"slope": [2, 3, 37]}],
    differentiable=["slope"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__bias_backward(case):
    case.check()
