"""The scalar primitives that NumPy lacks, or defines otherwise than we do."""

from __future__ import annotations

import numpy as np

from framework.trait.dtypes import Array


def erf(x: Array) -> Array:
    import scipy.special  # takes longer to import than all of the framework

    result: Array = scipy.special.erf(x)
    return result


def erfc(x: Array) -> Array:
    import scipy.special

    # SciPy's float64 erfc rounds x * x before the exponential, which costs hundreds of ulp.
    wide = np.clip(np.asarray(x, np.float64), -30, 30)
    head = wide.astype(np.float32).astype(np.float64)
    gaussian = np.exp(-head * head) * np.exp((head - wide) * (head + wide))
    result = np.where(wide > 1, scipy.special.erfcx(wide) * gaussian, scipy.special.erfc(wide))
    return result.astype(x.dtype)


def power(x: Array | float, y: Array | float) -> Array:
    """NumPy refuses a negative power of an integer; PyTorch rounds it towards zero."""
    if np.result_type(x, y).kind == "f":
        return np.asarray(np.power(x, y))
    base, exponent = (np.asarray(value, np.result_type(x, y)) for value in (x, y))
    negative = exponent < 0
    result = np.power(base, np.where(negative, exponent & 1, exponent))
    return np.where(negative & (np.abs(base) != 1), 0, result)
