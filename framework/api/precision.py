"""What composites need to know about floating-point dtypes."""

from __future__ import annotations

import numpy as np

from framework.trait.dtypes import DTYPES, DType

_HALF, _SINGLE = DTYPES["float16"], DTYPES["float32"]


def working_dtype(dtype: DType) -> DType:
    """The dtype for intermediate values. Sums and squares soon overflow float16."""
    return _SINGLE if dtype == _HALF else dtype


def epsilon(dtype: DType) -> float:
    """The gap between 1 and the next number of a Float dtype."""
    return float(np.finfo(dtype).eps)
