"""Reading by index. An array is seen as (outer, size, inner), with the indexed axis in the middle."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numba.loops.copying import BITS
from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import contiguous
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array


def around(x: Array, dim: int) -> Array:
    """`x` in C order, with the axes before `dim` merged, and those after it."""
    shape = x.shape
    return contiguous(x).reshape(math.prod(shape[:dim]), shape[dim], math.prod(shape[dim + 1 :]))


def positions(index: Array) -> Array:
    return contiguous(index.astype(np.int64, copy=False))


def beside(index: Array, dim: int) -> tuple[slice, ...]:
    """The part of an array that `index` reaches: all of `dim`, and the front of the other axes."""
    return tuple([slice(None if axis == dim else size) for axis, size in enumerate(index.shape)])


def as_vector(index: Array, dim: int) -> Array | None:
    """The one line along `dim` of an index that is not empty, if it only repeats that line."""
    for axis, (size, stride) in enumerate(zip(index.shape, index.strides, strict=True)):
        if axis != dim and size > 1 and stride:
            return None
    return index[(0,) * dim + (slice(None),) + (0,) * (index.ndim - dim - 1)]


@jit.inline
def clamped(position: int, size: int) -> np.uint64:
    """Unsigned, which spares Numba's test for a negative index."""
    return np.uint64(min(max(position, 0), size - 1))


@jit.kernel
def _copy_elements(out: Array, x: Array, index: Array, start: int, stop: int) -> None:
    count, size, inner = out.shape[1], x.shape[1], out.shape[2]
    for outer in range(start // count, (stop - 1) // count + 1):
        for row in range(max(start - outer * count, 0), min(stop - outer * count, count)):
            for column in range(inner):
                out[outer, row, column] = x[outer, clamped(index[outer, row, column], size), column]


@jit.kernel
def _copy_rows(out: Array, x: Array, index: Array, start: int, stop: int) -> None:
    count, size, inner = out.shape[1], x.shape[1], out.shape[2]
    for outer in range(start // count, (stop - 1) // count + 1):
        rows = range(max(start - outer * count, 0), min(stop - outer * count, count))
        if inner == 1:
            for row in rows:
                out[outer, row, 0] = x[outer, clamped(index[row], size), 0]
            continue
        for row in rows:
            source, target = x[outer, clamped(index[row], size)], out[outer, row]
            for column in range(inner):
                target[column] = source[column]


def gather(x: Array, dim: int, index: Array) -> Array:
    if index.size == 0:
        return np.empty(index.shape, x.dtype)
    x = x[beside(index, dim)]
    if (vector := as_vector(index, dim)) is not None:
        return select(x, dim, vector)
    source, places = around(x.view(BITS[x.itemsize]), dim), around(positions(index), dim)
    outer, count, inner = places.shape
    out = pool.empty((outer, count, inner), source.dtype)
    parallel_for(_copy_elements, outer * count, inner, out, source, places)
    return out.view(x.dtype).reshape(index.shape)


def select(x: Array, dim: int, index: Array) -> Array:
    out = pool.empty((*x.shape[:dim], index.size, *x.shape[dim + 1 :]), x.dtype)
    if out.size:
        source = around(x.view(BITS[x.itemsize]), dim)
        outer, _, inner = source.shape
        target = out.view(source.dtype).reshape(outer, index.size, inner)
        parallel_for(_copy_rows, outer * index.size, inner, target, source, positions(index))
    return out
