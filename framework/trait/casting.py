"""What `cast` means, for NumPy arrays. Every backend gives the same."""

from __future__ import annotations

import sys

import numpy as np

from framework.trait.dtypes import DTYPES, Array, DType, code_of, highest, lowest, working_dtype

# A processor reports a float that does not fit its own integers, which costs nothing. WebAssembly does not.
_REPORTED = DTYPES["int64"] if sys.platform != "emscripten" else None


def to_int(x: Array, dtype: DType | type[np.integer]) -> Array:
    """Floats are rounded towards zero. Past the range of `dtype` they give its nearest end, and NaN 0."""
    x, dtype = np.asarray(x), np.dtype(dtype)
    if code_of(x.dtype) != "f":
        return x.astype(dtype, copy=False)
    x = x.astype(working_dtype(x.dtype), copy=False)
    if dtype is _REPORTED:
        try:
            with np.errstate(invalid="raise"):
                return x.astype(dtype)
        except FloatingPointError:
            pass
    with np.errstate(all="ignore"):
        whole = x.astype(dtype)
        # Both bounds are exact in float32.
        np.copyto(whole, highest(dtype), where=x >= float(highest(dtype) + 1))
        np.copyto(whole, lowest(dtype), where=x <= float(lowest(dtype)))
    np.copyto(whole, 0, where=np.isnan(x))
    return whole
