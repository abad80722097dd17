"""Large copies and conversions, split over threads.

NumPy's copy loops run at the speed of memory and release the GIL, so nothing here is compiled.
"""

from __future__ import annotations

import numpy as np

from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array, DType

_CACHE_LINE = 64
_STRIP = 128  # columns, few enough that a cache line for each stays in the L1 cache
_ENOUGH_SLICES = 16  # for the threads' shares to come out about even


def copied(x: Array, dtype: DType) -> Array:
    """`x`, which has at least one axis, as a new array in C order."""
    out = np.empty(x.shape, dtype)
    copy_into(out, x)
    return out


def copy_into(target: Array, source: Array) -> None:
    """`target[...] = source`, for arrays of one shape with at least one axis."""
    enough = min(max(target.shape), _ENOUGH_SLICES)
    axis = next(axis for axis, size in enumerate(target.shape) if size >= enough)
    count = target.shape[axis]
    if target.size:
        parallel_for(_copy_slices, count, target.size // count, target, source, axis)


def _copy_slices(target: Array, source: Array, axis: int, start: int, stop: int) -> None:
    share = (slice(None),) * axis + (slice(start, stop),)
    target, source = target[share], source[share]
    columns = source.shape[-1]
    # A row of a transposed source takes one element from each cache line. In narrow strips, those
    # lines are still cached when the next row needs them.
    transposed = source.size > columns and abs(source.strides[-1]) >= _CACHE_LINE
    width = _STRIP if transposed else columns
    with np.errstate(all="ignore"):  # each thread has its own setting
        for left in range(0, columns, width):
            target[..., left : left + width] = source[..., left : left + width]
