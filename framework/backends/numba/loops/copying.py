"""Large copies and conversions, split over threads."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from framework.backends.numba.loops import tiles
from framework.backends.numba.loops.products import data_of, origins_of
from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import copy
from framework.backends.numba.runtime.threads import THREADED_SIZE, parallel_for
from framework.trait.dtypes import DTYPES, Array, DType, Shape

# Moving data needs no arithmetic, so one compilation serves every dtype of a size.
BITS = {size: DTYPES[f"uint{8 * size}"] for size in (1, 2, 4, 8)}
_FLOATS = {4: DTYPES["float32"], 8: DTYPES["float64"]}
_SHORTEST_SIDE = 8  # of a matrix that is worth transposing in vectors
_SQUARE = 128  # whose rows stay in the cache and the TLB while it is transposed
_ENOUGH_SLICES = 16  # for the threads' shares to come out about even


def copied(x: Array, dtype: DType) -> Array:
    """`x` as a new array in C order."""
    if x.size < pool.LEAST_SIZE:
        with np.errstate(all="ignore"):
            return np.array(x, dtype, order="C")
    if x.dtype == dtype and _transposed_axis(x) is None:
        return copy(x.view(BITS[x.itemsize])).view(dtype)
    out = pool.empty(x.shape, dtype)
    copy_into(out, x)
    return out


def zeros(shape: Shape, dtype: DType) -> Array:
    return copied(np.broadcast_to(np.zeros((), dtype), shape), dtype)


def copy_into(target: Array, source: Array) -> None:
    """`target[...] = source`, for arrays of one shape with at least one axis."""
    alike = target.dtype == source.dtype and target.strides[-1] == target.itemsize
    if alike and target.size >= THREADED_SIZE and (axis := _transposed_axis(source)) is not None:
        _transpose_into(np.moveaxis(target, axis, -2), np.moveaxis(source, axis, -2))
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


def _transposed_axis(x: Array) -> int | None:
    """The axis along which `x` is contiguous, if that is not its last."""
    if (
        x.itemsize not in _FLOATS
        or x.shape[-1] < _SHORTEST_SIDE
        or abs(x.strides[-1]) <= x.itemsize
    ):
        return None
    axes = zip(range(x.ndim), x.shape, x.strides, strict=True)
    return next(
        (axis for axis, n, step in axes if step == x.itemsize and n >= _SHORTEST_SIDE), None
    )


@jit.kernel
def _transpose_squares(plan: Any, origins: Array, arrays: Any, start: int, stop: int) -> None:
    routine, size, rows, columns, target_row, source_column = plan
    for item in range(start, stop):
        rest, left = divmod(item, -(-columns // _SQUARE))
        matrix, top = divmod(rest, -(-rows // _SQUARE))
        top, left = top * _SQUARE, left * _SQUARE
        target = data_of(arrays[0]) + origins[0, matrix] + top * target_row + left * size
        source = data_of(arrays[1]) + origins[1, matrix] + top * size + left * source_column
        counts = min(_SQUARE, columns - left), min(_SQUARE, rows - top)
        tiles.call(routine, (target, target_row, source, source_column, *counts))


@functools.lru_cache(maxsize=64)
def _origins(shape: Shape, *strides: Shape) -> Array:
    return np.array([origins_of(shape[:-2], shape, each) for each in strides])


def _transpose_into(target: Array, source: Array) -> None:
    """For stacks of matrices: the target's rows are contiguous, and the source's columns."""
    origins = _origins(target.shape, target.strides, source.strides)
    (rows, columns), size = target.shape[-2:], target.itemsize
    plan = (tiles.transposer(_FLOATS[size]), size, rows, columns)
    plan += (target.strides[-2], source.strides[-1])
    items = origins.shape[1] * -(-rows // _SQUARE) * -(-columns // _SQUARE)
    arrays = (id(target), id(source))
    parallel_for(_transpose_squares, items, target.size // items, plan, origins, arrays)
