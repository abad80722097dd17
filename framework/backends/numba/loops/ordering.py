"""A stable argsort out of NumPy's vectorised sort, which is several times faster but not stable.

Each element becomes an integer key with the same order. With a key in the high half of a word and
its position in the low half, no two words are equal, and ties come out in their first order.
"""

from __future__ import annotations

import numpy as np

from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import contiguous
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array, code_of

_HALF_WORD = 32
_MOST_POSITIONS = 2**31
# Sorting an element takes about as long as a simple kernel needs for this many.
_SORT_COST = 8


@jit.kernel
def _order_float_bits(keys: Array, bits: Array, infinity: int, magnitude_mask: int) -> None:
    for i in range(bits.size):
        magnitude = bits[i] & magnitude_mask
        signed = -magnitude if bits[i] < 0 else magnitude
        keys[i] = magnitude_mask if magnitude > infinity else signed


def _keys(rows: Array) -> Array:
    """Signed integers in the order of the values. The zeros are equal, and so are all NaNs."""
    if code_of(rows.dtype) == "f":
        rows = contiguous(rows)
        bits = rows.view(f"i{rows.itemsize}")
        keys = np.empty_like(bits)
        infinity = np.array(np.inf, rows.dtype).view(bits.dtype).item()
        _order_float_bits(
            keys.reshape(-1), bits.reshape(-1), infinity, 2 ** (8 * bits.itemsize - 1) - 1
        )
        return keys
    if code_of(rows.dtype) == "u" and rows.itemsize >= 4:
        top_bit = rows.dtype.type(1 << (8 * rows.itemsize - 1))
        rows = (rows ^ top_bit).view(f"i{rows.itemsize}")
    return rows.astype(np.int64 if rows.itemsize == 8 else np.int32, order="C", copy=False)


def _by_key_then_position(keys: Array, places: Array, count: int) -> Array:
    words = keys.astype(np.int64)
    words <<= _HALF_WORD
    words |= places
    if 2 * count < words.shape[1]:
        words.partition(count - 1)
        words = words[:, :count]
    words.sort()
    return words[:, :count] & ((1 << _HALF_WORD) - 1)


def _order(keys: Array, count: int) -> Array:
    size = keys.shape[1]
    if size > _MOST_POSITIONS:
        return keys.argsort(stable=True)[:, :count]
    if keys.itemsize == 4:
        return _by_key_then_position(keys, np.arange(size), count)
    # A wide key leaves no room for the position, but its rank does.
    order = keys.argsort()
    ordered = np.take_along_axis(keys, order, 1)
    rises = ordered[:, 1:] != ordered[:, :-1]
    if rises.all():
        return order[:, :count]
    ranks = np.zeros(keys.shape, np.int64)
    np.cumsum(rises, 1, out=ranks[:, 1:])
    return _by_key_then_position(ranks, order, count)


def argsort(x: Array, dim: int, descending: bool, count: int) -> Array:
    lines = x.swapaxes(dim, -1)
    out = np.empty((*lines.shape[:-1], count), np.int64)
    if out.size:
        rows, orders = lines.reshape(-1, x.shape[dim]), out.reshape(-1, count)

        def sort_rows(start: int, stop: int) -> None:
            keys = _keys(rows[start:stop])
            orders[start:stop] = _order(~keys if descending else keys, count)

        parallel_for(sort_rows, len(rows), _SORT_COST * x.shape[dim])
    return out.swapaxes(dim, -1)
