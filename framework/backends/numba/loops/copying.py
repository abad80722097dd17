"""Large copies and conversions, split over threads."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.elementwise import copy_of
from framework.backends.numba.runtime.threads import parallel_for
from framework.backends.numba.runtime.transposing import transpose_into, transposed_axis
from framework.trait.dtypes import DTYPES, Array, DType, Shape

# Moving data needs no arithmetic, so one compilation serves every dtype of a size.
BITS = {size: DTYPES[f"uint{8 * size}"] for size in (1, 2, 4, 8)}
_ENOUGH_SLICES = 16  # for the threads' shares to come out about even


def copied(x: Array, dtype: DType) -> Array:
    """`x` as a new array in C order."""
    if x.size < pool.LEAST_SIZE:
        with np.errstate(all="ignore"):
            return np.array(x, dtype, order="C")
    if x.dtype == dtype:
        return copy_of(x.view(BITS[x.itemsize])).view(dtype)
    out = pool.empty(x.shape, dtype)
    copy_into(out, x)
    return out


def zeros(shape: Shape, dtype: DType) -> Array:
    return copied(np.broadcast_to(np.zeros((), dtype), shape), dtype)


def copy_into(target: Array, source: Array) -> None:
    """`target[...] = source`, for arrays of one shape with at least one axis."""
    alike = target.dtype == source.dtype and target.strides[-1] == target.itemsize
    if alike and (axis := transposed_axis(source)) is not None:
        transpose_into(target, source, axis)
    elif target.size:
        enough = min(max(target.shape), _ENOUGH_SLICES)
        axis = next(axis for axis, size in enumerate(target.shape) if size >= enough)
        count = target.shape[axis]
        parallel_for(_copy_slices, count, target.size // count, target, source, axis)


def _copy_slices(target: Array, source: Array, axis: int, start: int, stop: int) -> None:
    """NumPy's loops convert any dtype at the speed of memory, and release the GIL."""
    share = (slice(None),) * axis + (slice(start, stop),)
    with np.errstate(all="ignore"):  # each thread has its own setting
        target[share] = source[share]
