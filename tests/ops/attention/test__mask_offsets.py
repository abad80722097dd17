"""Tests of _mask_offsets, from specs/attention/_mask_offsets.toml. `framework.testing` says what they cover."""

import numpy as np
import pytest

from framework import testing
from framework.api import functional as F


def reference(mask, dtype):
    return np.log(mask.astype(float)) if mask.dtype == bool else mask


OP = testing.Op(
    F._mask_offsets,
    family="composite",
    inputs={"mask": testing.Input("FloatOrBool")},
    results=["Float"],
    dtype_argument="dtype",
    attrs=[{"dtype": "float32"}],
    shapes=[{"mask": [4, 2]}],
    differentiable=["mask"],
    reference=reference,
)


@pytest.mark.parametrize("case", OP.cases(), ids=str)
def test__mask_offsets(case):
    case.check()
