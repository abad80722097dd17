"""Which floating-point dtype to compute in."""

from __future__ import annotations

import math
from typing import Literal, TypeAlias

from framework.trait.dtypes import (
    DTYPES,
    DType,
    float_limits,
    is_narrow,
    scalar_array,
    working_dtype,
)

# What an elementwise op does with a Python number: computes with it, compares with it, or rounds it
# to a dtype that its caller chose.
Use: TypeAlias = Literal["exact", "compared", "rounded"]


def wider(dtype: DType) -> DType:
    """The next Float dtype; or this one, if it is the last or is no Float."""
    return DTYPES["float64"] if dtype == "float32" else working_dtype(dtype)


def is_spoilt(number: float, dtype: DType, use: Use) -> bool:
    """Whether an op on tensors of `dtype` would go wrong with the number rounded to it.

    A narrow dtype is computed in float32, so a number keeps those digits. A fraction in a comparison does
    not, or `x == 0.1` would never hold. No dtype may take a number that is beyond its range.
    """
    if (
        use == "rounded"
        or not math.isfinite(number)
        or scalar_array(number, dtype).item() == number
    ):
        return False
    limits = float_limits(dtype)
    if not limits.tiny <= abs(number) <= limits.max:
        return True
    return is_narrow(dtype) and (use == "exact" or number == int(number))
