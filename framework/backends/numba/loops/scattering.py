"""Writing by index, over arrays seen as (outer, size, inner).

Each element of the result belongs to one thread, which takes its arrivals in the index's order.
So nothing races, and sums round the same way for any number of threads.
"""

from __future__ import annotations

import numpy as np

from framework.backends.numba.loops.copying import copied
from framework.backends.numba.loops.gathering import around, as_vector, beside, clamped, positions
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import store_as
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array, code_of, working_dtype

_SUM, _LAST, _PROD, _AMAX, _AMIN = range(5)
_FOLDS = {"sum": _SUM, "last": _LAST, "prod": _PROD, "amax": _AMAX, "amin": _AMIN}
_BOOL_FOLDS = {**_FOLDS, "sum": _AMAX, "prod": _AMIN}
# Threads that share out the rows each read the whole index, which pays only for rows this long.
_LONG_ROW = 32


@jit.inline
def _fold_into(target: Array, column: int, new: jit.Number, fold: int) -> None:
    old = target[column]
    if fold == _SUM:
        target[column] = old + new
    elif fold == _LAST:
        target[column] = new
    elif fold == _PROD:
        target[column] = old * new
    else:
        wins = new > old if fold == _AMAX else new < old
        target[column] = new if wins or new != new else old


@jit.kernel
def _fold_elements(out: Array, index: Array, src: Array, fold: int, start: int, stop: int) -> None:
    """An item is one line along the middle axis."""
    count, size, inner = src.shape[1], out.shape[1], out.shape[2]
    flat = out.reshape(-1)
    if inner == 1 and fold == _SUM:  # as in the gradient of a max pool
        for outer in range(start, stop):
            target, places, source = flat[outer * size :], index[outer].ravel(), src[outer].ravel()
            for row in range(count):
                target[clamped(places[row], size)] += source[row]
        return
    for outer in range(start // inner, (stop - 1) // inner + 1):
        first, last = max(start - outer * inner, 0), min(stop - outer * inner, inner)
        for row in range(count):
            for column in range(first, last):
                place = outer * size + int(clamped(index[outer, row, column], size))
                _fold_into(flat, place * inner + column, src[outer, row, column], fold)


@jit.kernel
def _fold_rows(
    out: Array, index: Array, src: Array, fold: int, rows_each: int, start: int, stop: int
) -> None:
    """An item is `rows_each` rows of the result."""
    size, inner = out.shape[1], out.shape[2]
    start, stop = start * rows_each, stop * rows_each
    flat = out.reshape(-1)
    for outer in range(start // size, (stop - 1) // size + 1):
        for row in range(index.size):
            place = outer * size + int(clamped(index[row], size))
            if place < start or place >= stop:
                continue
            if inner == 1:
                _fold_into(flat, place, src[outer, row, 0], fold)
                continue
            source, target = src[outer, row], flat[place * inner : (place + 1) * inner]
            if fold == _SUM:  # a loop with no branch in it is sure to be vectorised
                for column in range(inner):
                    target[column] += source[column]
            else:
                for column in range(inner):
                    _fold_into(target, column, source[column], fold)


def scatter(x: Array, dim: int, index: Array, src: Array, reduce: str) -> Array:
    """`index` has the shape of `src`, or is a vector with a position for each slice of it."""
    if src.size == 0:
        return x
    reached = beside(src, dim)
    if x[reached].shape != x.shape:
        out = copied(x, x.dtype)
        out[reached] = scatter(x[reached], dim, index, src, reduce)
        return out
    if code_of(x.dtype) == "b":
        folded = _folded(x.view(np.uint8), dim, index, src.view(np.uint8), _BOOL_FOLDS[reduce])
        return folded.view(x.dtype)
    return store_as(_folded(x, dim, index, src, _FOLDS[reduce]), x.dtype)


def _folded(x: Array, dim: int, index: Array, src: Array, fold: int) -> Array:
    out = copied(x, working_dtype(x.dtype))
    target, source = around(out, dim), around(src, dim)
    (outer, size, inner), count = target.shape, src.shape[dim]
    vector = index if index.ndim == 1 else as_vector(index, dim)
    if vector is None:
        index = around(positions(index), dim)
        parallel_for(_fold_elements, outer * inner, count, target, index, source, fold)
        return out
    rows_each = 1 if inner >= _LONG_ROW else size
    items = outer * size // rows_each
    cost = -(-src.size // items)
    parallel_for(_fold_rows, items, cost, target, positions(vector), source, fold, rows_each)
    return out
