"""Tests of _erf_root, from specs/special/_erf_root.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest
import scipy

from framework import testing
from framework.api import functional as F


def reference(share, tail):
    return np.where(share < 0.5, scipy.special.erfinv(share), scipy.special.erfcinv(tail))


def prepare_tail(share, tail):
    return 1 - share


OP = testing.Op(
    F._erf_root,
    family="elementwise",
    inputs={
        "share": testing.Input("Float", domain=(0.0, 1.0)),
        "tail": testing.Input("Float", prepare=prepare_tail),
    },
    results=["Float"],
    shapes=[{"share": [3, 4], "tail": [3, 4]}],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__erf_root(case):
    case.check()
