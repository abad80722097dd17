"""Where the largest and the smallest elements are. NaN counts as more extreme than any number."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.loops.gathering import around
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.native import prefer_wide_vectors
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array, code_of
from framework.trait.shapes import reduced_shape

_TILE = 1024  # columns that are worked on together


def _around(x: Array, dim: int) -> Array:
    return around(x.view(np.uint8) if code_of(x.dtype) == "b" else x, dim)


def _search_rows(x: Array, out: Array, largest: bool, start: int, stop: int) -> None:
    """Along a contiguous row NumPy's search is vectorised already, and releases the GIL."""
    rows = x[start:stop]
    out[start:stop] = rows.argmax(1) if largest else rows.argmin(1)


@jit.kernel
def _search_columns(x: Array, out: Array, largest: bool, start: int, stop: int) -> None:
    prefer_wide_vectors()
    tiles = (x.shape[2] + _TILE - 1) // _TILE
    best = np.empty(_TILE, x.dtype)
    for item in range(start, stop):
        outer, left = item // tiles, item % tiles * _TILE
        found = out[outer, left : left + _TILE]
        for row in range(x.shape[1]):
            source = x[outer, row, left : left + _TILE]
            for index in range(len(source)):
                value, record = source[index], best[index]
                beats = value > record if largest else value < record
                wins = (row == 0) | beats | ((value != value) & (record == record))
                best[index] = value if wins else record
                found[index] = row if wins else found[index]


def first_extreme(x: Array, dim: int | None, keepdim: bool, largest: bool) -> Array:
    """The position of the first extreme along `dim`, which is not empty."""
    shape = reduced_shape(x.shape, tuple(range(x.ndim)) if dim is None else dim, keepdim)
    values = _around(x.reshape(-1), 0) if dim is None or x.ndim == 0 else _around(x, dim)
    outer, count, inner = values.shape
    out = np.empty((outer, inner), np.int64)
    if inner == 1:
        parallel_for(_search_rows, outer, count, values[..., 0], out[:, 0], largest)
    elif out.size:
        items = outer * -(-inner // _TILE)
        parallel_for(_search_columns, items, values.size // items, values, out, largest)
    return out.reshape(shape)


@jit.inline
def _takes_over(value: jit.Number, record: jit.Number, largest: bool) -> bool:
    return (value >= record if largest else value <= record) | (value != value)


@jit.kernel
def _follow_lines(x: Array, out: Array, largest: bool, start: int, stop: int) -> None:
    tiles = (x.shape[2] + _TILE - 1) // _TILE
    best = np.empty(_TILE, x.dtype)
    for item in range(start, stop):
        outer, left = item // tiles, item % tiles * _TILE
        if x.shape[2] == 1:
            record, held = x[outer, 0, 0], 0
            for row in range(x.shape[1]):
                if _takes_over(x[outer, row, 0], record, largest):
                    record, held = x[outer, row, 0], row
                out[outer, row, 0] = held
            continue
        for row in range(x.shape[1]):
            source, found = x[outer, row, left : left + _TILE], out[outer, row, left : left + _TILE]
            before = out[outer, max(row - 1, 0), left : left + _TILE]
            for index in range(len(source)):
                wins = (row == 0) | _takes_over(source[index], best[index], largest)
                best[index] = source[index] if wins else best[index]
                found[index] = row if wins else before[index]


def running_extreme(x: Array, dim: int, largest: bool) -> Array:
    """At each position along `dim`, where the extreme so far was last seen."""
    values = _around(x, dim)
    out = np.empty(values.shape, np.int64)
    if out.size:
        items = values.shape[0] * -(-values.shape[2] // _TILE)
        parallel_for(_follow_lines, items, values.size // items, values, out, largest)
    return out.reshape(x.shape)
