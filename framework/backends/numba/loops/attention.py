"""Attention and its gradients, a block of queries at a time. No weights outlive their block."""

from __future__ import annotations

import functools
import math
from typing import Any

import numba
import numpy as np

from framework.backends.numba.loops import products
from framework.backends.numba.loops.products import aligned, as_factor, keep, product
from framework.backends.numba.loops.rows import fill, rescale
from framework.backends.numba.loops.softmax import exponentials, softmax_slopes
from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import contiguous, store_as
from framework.backends.numba.runtime.native import pointer
from framework.backends.numba.runtime.sweep import data_of
from framework.backends.numba.runtime.threads import parallel_for
from framework.backends.numba.runtime.transposing import origins_of
from framework.backends.numba.runtime.vectors import Lanes, over_rows
from framework.backends.numba.vmath.emit import Value, where
from framework.trait.dtypes import Array, Shape

_SCORES_BYTES = 1 << 18  # for one block, to stay in the L2 cache
_LEAST_BLOCK, _MOST_BLOCK = 60, 180
# The order of the arrays in a plan. OUT is the result, or in the backward pass its gradient.
_QUERY, _KEY, _VALUE, _MASK, _OUT, _QUERY_SLOPE, _KEY_SLOPE, _VALUE_SLOPE = range(8)
_OPEN, _MASKED, _CAUSAL, _CAUSAL_SKIPPING = range(4)
_NOTHING = (0, 0)


@over_rows(peak=True)
def _scale_scores(row: Lanes, scale: Value) -> tuple[Value]:
    row.put(row * scale)
    return (row * scale,)


@over_rows(peak=True)
def _mask_scores(row: Lanes, mask: Lanes, scale: Value) -> tuple[Value]:
    score = where(mask.equals(-math.inf), mask, row * scale + mask)
    row.put(score)
    return (score,)


@jit.inline
def _row_at(address: int, count: int, like: Array) -> Array:
    row: Array = numba.carray(pointer(address, like.dtype.type), count)
    return row


@jit.inline
def _matrix(arrays: Any, layout: Array, slot: int, head: int, row: int) -> tuple[int, int, int]:
    """The address and strides of one head's matrix, from this row on."""
    address = data_of(arrays[slot]) + layout[slot, 2 + head] + row * layout[slot, 0]
    return address, layout[slot, 0], layout[slot, 1]


@jit.inline
def _flipped(matrix: tuple[int, int, int]) -> tuple[int, int, int]:
    return matrix[0], matrix[2], matrix[1]


@jit.inline
def _to_weights(scores: Any, mask: Any, scale: Array, mode: int, top: int, sizes: Any) -> None:
    """Softmax in place, for the rows of queries from `top` on."""
    rows, width = sizes
    for row in range(rows):
        line = _row_at(scores[0] + row * scores[1], width, scale)
        visible = line[: top + row + 1] if mode >= _CAUSAL else line
        if mode == _MASKED:
            offsets = _row_at(mask[0] + row * mask[1], width, scale)
            (peak,) = _mask_scores(line, offsets, scale[0])
            if peak == -math.inf and _hides_all(offsets):
                fill(line, 0)
                continue
        else:
            (peak,) = _scale_scores(visible, scale[0])
        (total,) = exponentials(visible, visible, peak)
        rescale(visible, 1 / total)
        fill(line[len(visible) :], 0 / total)


@jit.inline
def _hides_all(offsets: Array) -> bool:
    for offset in offsets:
        if offset != -math.inf:
            return False
    return True


@jit.kernel
def _attend(
    routines: Array, sizes: Any, layout: Array, arrays: Any, scale: Array, start: int, stop: int
) -> None:
    """An item is a run of one head's blocks. With gradients, which sum over blocks, it is all."""
    queries, keys, depth, width, block, runs, mode = sizes
    size, room = scale.itemsize, products.product_room()
    stride = (keys * size // 128 + 1) * 128 + 64  # an odd number of cache lines
    space = np.empty(2 * block * stride + 64, np.uint8)
    weights = (aligned(space), stride, size)
    slopes = (weights[0] + block * stride, stride, size)
    for item in range(start, stop):
        head, run = divmod(item, runs)
        key = _matrix(arrays, layout, _KEY, head, 0)
        value = _matrix(arrays, layout, _VALUE, head, 0)
        for top in range(run * block, queries, runs * block):
            rows = min(block, queries - top)
            seen = min(top + rows, keys) if mode == _CAUSAL_SKIPPING else keys
            query = _matrix(arrays, layout, _QUERY, head, top)
            out = _matrix(arrays, layout, _OUT, head, top)
            mask = _matrix(arrays, layout, _MASK, head, top)
            product(routines, room, weights, _NOTHING, query, _flipped(key), (rows, seen, depth, 0))
            _to_weights(weights, mask, scale, mode, top, (rows, seen))
            if len(layout) <= _QUERY_SLOPE:
                product(routines, room, out, _NOTHING, weights, value, (rows, width, seen, 0))
                continue
            product(routines, room, slopes, _NOTHING, out, _flipped(value), (rows, seen, width, 0))
            for row in range(rows):
                shares = _row_at(weights[0] + row * stride, seen, scale)
                line = _row_at(slopes[0] + row * stride, seen, scale)
                softmax_slopes(line, line, shares, scale[0])
            to = _matrix(arrays, layout, _QUERY_SLOPE, head, top)
            product(routines, room, to, _NOTHING, slopes, key, (rows, depth, seen, 0))
            for slot, left, right, columns in (
                (_KEY_SLOPE, slopes, query, depth),
                (_VALUE_SLOPE, weights, out, width),
            ):
                to = _matrix(arrays, layout, slot, head, 0)
                before = to[:2] if top else _NOTHING
                product(routines, room, to, before, _flipped(left), right, (seen, columns, rows, 0))
                for row in range(seen, seen if top else keys):
                    fill(_row_at(to[0] + row * to[1], columns, scale), 0)
    keep(room)
    keep(space)


@functools.lru_cache(maxsize=64)
def _layout(*forms: tuple[Shape, Shape]) -> Array:
    """For each array's shape and strides: its two last strides, then each head's offset."""
    batch = forms[0][0][:-2]
    return np.array(
        [[*strides[-2:], *origins_of(batch, shape, strides)] for shape, strides in forms]
    )


def _laid_out_like(x: Array, width: int) -> Array:
    """Heads that were split from one axis come back side by side, so joining them copies nothing."""
    order = [*sorted(range(x.ndim - 1), key=lambda axis: -abs(x.strides[axis])), x.ndim - 1]
    room = pool.empty((*[x.shape[axis] for axis in order[:-1]], width), x.dtype)
    return room.transpose([order.index(axis) for axis in range(x.ndim)])


def _run(
    inputs: list[Array], mask: Array | None, outputs: list[Array], scale: float, causal: bool
) -> None:
    query, key, value = inputs[:3]
    (queries, depth), (keys, width) = query.shape[-2:], value.shape[-2:]
    block = min(max(_SCORES_BYTES // (keys * query.itemsize), _LEAST_BLOCK), _MOST_BLOCK)
    mode = _CAUSAL if causal else _OPEN if mask is None else _MASKED
    # Skipping the hidden keys would lose the NaN of an infinite value times a weight of 0.
    if causal and queries > block and all(map(products.is_finite, inputs)):
        mode = _CAUSAL_SKIPPING
    blocks = -(-queries // block)
    runs = blocks if len(outputs) == 1 else 1
    if mask is not None:
        mask = contiguous(np.broadcast_to(mask, (*mask.shape[:-1], keys)))
        mask = np.broadcast_to(mask, (*query.shape[:-1], keys))
    arrays = [query, key, value, query if mask is None else mask, *inputs[3:], *outputs]
    layout = _layout(*[(x.shape, x.strides) for x in arrays])
    ids = (*map(id, arrays), 0, 0, 0)[:8]
    sizes = (queries, keys, depth, width, -(-queries // blocks), runs, mode)
    cost = queries * keys * (2 + (depth + width) // products.PRODUCTS_PER_ELEMENT) // runs
    shared = (
        products.routines_for(query.dtype),
        sizes,
        layout,
        ids,
        store_as(np.array([scale]), query.dtype),
    )
    parallel_for(_attend, math.prod(query.shape[:-2]) * runs, cost, *shared)


def _is_spoilt(result: Array) -> bool:
    """Whether a factor that a mask may hide is not finite. That shows in every row of a product."""
    return not np.isfinite(result[..., 0, :]).all()


def _for_each_head(inputs: list[Array]) -> list[Array]:
    """As factors, with grouped keys and values repeated."""
    batch = inputs[0].shape[:-2]
    return [
        as_factor(x if x.shape[:-2] == batch else x.repeat(batch[-1] // x.shape[-3], -3))
        for x in inputs
    ]


def attention(inputs: list[Array], scale: float, causal: bool, mask: Array | None) -> Array | None:
    """`inputs` are the query, key and value, none of them empty."""
    factors = _for_each_head(inputs)
    out = _laid_out_like(factors[0], inputs[2].shape[-1])
    _run(factors, mask, [out], scale, causal)
    return None if mask is not None and _is_spoilt(out) else store_as(out, inputs[0].dtype)


def attention_backward(
    inputs: list[Array], scale: float, causal: bool, mask: Array | None
) -> tuple[Array, Array, Array] | None:
    """`inputs` are the query, key, value and the result's gradient."""
    factors = _for_each_head(inputs)
    slopes = [_laid_out_like(x, x.shape[-1]) for x in factors[:3]]
    _run(factors, mask, slopes, scale, causal)
    if mask is not None and any(map(_is_spoilt, slopes[:2])):
        return None
    with np.errstate(all="ignore"):
        slopes = [
            slope
            if slope.shape == x.shape
            else slope.reshape(*x.shape[:-2], -1, *x.shape[-2:]).sum(-3)
            for slope, x in zip(slopes, inputs, strict=False)
        ]
    query, key, value = [store_as(slope, inputs[0].dtype) for slope in slopes]
    return query, key, value
