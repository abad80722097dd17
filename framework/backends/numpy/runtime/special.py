"""The scalar primitives that NumPy lacks, or defines otherwise than we do."""

from __future__ import annotations

import math

import numpy as np

from framework.trait.dtypes import Array


def erf(x: Array) -> Array:
    import scipy.special  # takes longer to import than all of the framework

    result: Array = scipy.special.erf(x)
    return result


def erfc(x: Array) -> Array:
    if x.dtype == np.float64:
        # SciPy's is hundreds of ulp out in the tail, and ten just below 1. The C library's is not.
        return np.fromiter(map(math.erfc, x.flat), np.float64, x.size).reshape(x.shape)
    import scipy.special

    result: Array = scipy.special.erfc(x)
    return result


def power(x: Array | float, y: Array | float) -> Array:
    """NumPy refuses a negative power of an integer; PyTorch rounds it towards zero."""
    if np.result_type(x, y).kind == "f":
        return np.asarray(np.power(x, y))
    base, exponent = (np.asarray(value, np.result_type(x, y)) for value in (x, y))
    negative = exponent < 0
    result = np.power(base, np.where(negative, exponent & 1, exponent))
    return np.where(negative & (np.abs(base) != 1), 0, result)
