"""Binary search in sorted rows."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import contiguous
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array


@jit.inline
def _comes_before(probe: jit.Number, value: jit.Number, right: bool) -> bool:
    """NaN is greater than any number, and equal to itself."""
    if right:
        return (probe <= value) | (value != value)
    return (not probe >= value) & (probe == probe)


@jit.kernel
def _search(out: Array, rows: Array, values: Array, right: bool, start: int, stop: int) -> None:
    size, count = rows.shape[1], values.shape[1]
    for row in range(start // count, (stop - 1) // count + 1):
        for column in range(max(start - row * count, 0), min(stop - row * count, count)):
            value = values[row, column]
            # The steps do not depend on the data, so there is no branch to mispredict.
            low, span = 0, size
            while span > 1:
                half = span >> 1
                low += half * _comes_before(rows[row, np.uint64(low + half - 1)], value, right)
                span -= half
            out[row, column] = low + _comes_before(rows[row, low], value, right)


def bisect(rows: Array, values: Array, right: bool) -> Array:
    out = np.zeros(values.shape, np.int64)
    if rows.size and values.size:
        cost = rows.shape[1].bit_length()
        parallel_for(_search, out.size, cost, out, contiguous(rows), contiguous(values), right)
    return out
