"""Reductions and scans from the scalar functions of a spec's `map` and `combine`.

Elements are combined in order, unless `combine` commutes, in groups whose bounds depend only on
the shape. So `combine` need only be associative, rounding error stays small, and no result depends
on the number of threads.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import (
    Elementwise,
    computed_in,
    contiguous,
    copy,
    store_as,
)
from framework.backends.numba.runtime.native import prefer_wide_vectors
from framework.backends.numba.runtime.threads import THREADED_SIZE, parallel_for
from framework.backends.numba.runtime.vectors import AHEAD, prefetch
from framework.trait.dtypes import Array, DType, Scalar, scalar_array
from framework.trait.shapes import as_axes, reduced_shape

_ROW_BLOCK = 4096  # elements of a row that are combined pairwise in the L1 cache
_SHORT_ROW = 32  # below this, going through in order beats pairing
_LANES = 64  # running totals in a row whose elements may be combined in any order
_COLUMN_BLOCK = 64  # rows that are combined in order into one partial result
_ENOUGH_ROWS = 16  # for a scan to keep the threads busy with whole rows
_TILE = 1024  # columns that are worked on together

# `jit.bind` gives these their meaning in each copy of the loops below.
prepare: Any = None
combine: Any = None


class Step:
    """A scalar function with the plain numbers that follow its tensor arguments."""

    def __init__(self, function: Elementwise, *numbers: Any) -> None:
        self.function = function
        self.numbers = numbers


def _fold_rows(x: Array, out: Array, given: Any, shared: Any, start: int, stop: int) -> None:
    """(rows, count) to (rows, blocks). Pairing neighbours vectorises; a running total does not."""
    prefer_wide_vectors()
    blocks = out.shape[1]
    values, spare = np.empty(_ROW_BLOCK // 2, out.dtype), np.empty(_ROW_BLOCK // 2, out.dtype)
    for item in range(start, stop):
        row, block = (item, 0) if blocks == 1 else divmod(item, blocks)
        source = x[row, block * _ROW_BLOCK : (block + 1) * _ROW_BLOCK]
        count = len(source)
        if count < _SHORT_ROW:
            total = out.dtype.type(prepare(source[0], *given))
            for index in range(1, count):
                value = out.dtype.type(prepare(source[index], *given))
                total = out.dtype.type(combine(total, value, *shared))
            out[row, block] = total
            continue
        for index in range(count // 2):
            left = out.dtype.type(prepare(source[2 * index], *given))
            right = out.dtype.type(prepare(source[2 * index + 1], *given))
            values[index] = combine(left, right, *shared)
        if count % 2:
            last = out.dtype.type(prepare(source[count - 1], *given))
            values[count // 2 - 1] = combine(values[count // 2 - 1], last, *shared)
        count //= 2
        while count > 1:
            for index in range(count // 2):
                spare[index] = combine(values[2 * index], values[2 * index + 1], *shared)
            if count % 2:
                spare[count // 2 - 1] = combine(spare[count // 2 - 1], values[count - 1], *shared)
            values, spare, count = spare, values, count // 2
        out[row, block] = values[0]


def _fold_rows_freely(x: Array, out: Array, given: Any, shared: Any, start: int, stop: int) -> None:
    """As `_fold_rows`, for a `combine` that commutes: whole vectors meet, with no shuffling."""
    prefer_wide_vectors()
    blocks, real = out.shape[1], out.dtype.type
    # A count that the compiler knew would be unrolled into scalars.
    values, lanes = np.empty(_LANES, out.dtype), min(_LANES, x.shape[1])
    for item in range(start, stop):
        row, block = (item, 0) if blocks == 1 else divmod(item, blocks)
        end = (block + 1) * _ROW_BLOCK if block + 1 < blocks else x.shape[1]
        source = x[row, block * _ROW_BLOCK : end]
        prefetch(np.intp(source.ctypes.data) + AHEAD, _LANES * x.itemsize)
        for index in range(lanes):
            values[index] = prepare(source[index], *given)
        left = lanes
        while left + 4 * lanes <= len(source):
            part = source[left:]
            prefetch(np.intp(part.ctypes.data) + AHEAD, 4 * _LANES * x.itemsize)
            for index in range(lanes):
                a = real(prepare(part[index], *given))
                b = real(prepare(part[np.uintp(index + _LANES)], *given))
                c = real(prepare(part[np.uintp(index + 2 * _LANES)], *given))
                d = real(prepare(part[np.uintp(index + 3 * _LANES)], *given))
                four = combine(real(combine(a, b, *shared)), real(combine(c, d, *shared)), *shared)
                values[index] = combine(values[index], real(four), *shared)
            left += 4 * lanes
        while left < len(source):
            part = source[left : left + lanes]
            prefetch(np.intp(part.ctypes.data) + AHEAD, _LANES * x.itemsize)
            for index in range(len(part)):
                values[index] = combine(values[index], real(prepare(part[index], *given)), *shared)
            left += lanes
        quarter = lanes // 4
        for index in range(quarter):
            a = real(combine(values[index], values[index + _LANES // 4], *shared))
            b = real(combine(values[index + _LANES // 2], values[index + 3 * _LANES // 4], *shared))
            values[index] = combine(a, b, *shared)
        total, other = values[0], values[1]
        for index in range(2, _LANES // 4, 2):
            total = real(combine(total, values[index], *shared))
            other = real(combine(other, values[index + 1], *shared))
        total = real(combine(total, other, *shared))
        out[row, block] = total


def _fold_columns(x: Array, out: Array, given: Any, shared: Any, start: int, stop: int) -> None:
    """(outer, count, inner) to (outer, blocks, inner), vectorised along the inner axis."""
    prefer_wide_vectors()
    tiles = (x.shape[2] + _TILE - 1) // _TILE
    for item in range(start, stop):
        outer, block = divmod(item // tiles, out.shape[1])
        left, first = item % tiles * _TILE, block * _COLUMN_BLOCK
        totals = out[outer, block, left : left + _TILE]
        source = x[outer, first, left : left + _TILE]
        for index in range(len(totals)):
            totals[index] = prepare(source[index], *given)
        for row in range(first + 1, min(first + _COLUMN_BLOCK, x.shape[1])):
            source = x[outer, row, left : left + _TILE]
            for index in range(len(totals)):
                value = out.dtype.type(prepare(source[index], *given))
                totals[index] = combine(totals[index], value, *shared)


def _scan_rows(
    x: Array, out: Array, before: Array, given: Any, shared: Any, start: int, stop: int
) -> None:
    """(rows, count) to the same. Each block goes on from the total of those `before` it."""
    blocks, wide = before.shape[1], before.dtype.type
    length = x.shape[1] if blocks == 1 else _ROW_BLOCK
    # A running total waits for its last step, so a second row beside it costs almost nothing.
    while blocks == 1 and start + 1 < stop:
        total = wide(out.dtype.type(prepare(x[start, 0], *given)))
        other = wide(out.dtype.type(prepare(x[start + 1, 0], *given)))
        upper, lower = np.uintp(start), np.uintp(start + 1)
        out[upper, 0], out[lower, 0] = total, other
        for index in range(np.uintp(1), np.uintp(length)):
            value = wide(out.dtype.type(prepare(x[upper, index], *given)))
            total = wide(combine(total, value, *shared))
            value = wide(out.dtype.type(prepare(x[lower, index], *given)))
            other = wide(combine(other, value, *shared))
            out[upper, index], out[lower, index] = total, other
        start += 2
    for item in range(start, stop):
        row, block = divmod(item, blocks)
        source = x[row, block * length : (block + 1) * length]
        target = out[row, block * length :]
        total = wide(out.dtype.type(prepare(source[0], *given)))
        if block:
            total = wide(combine(before[row, block - 1], total, *shared))
        target[0] = total
        for index in range(1, len(source)):
            total = wide(
                combine(total, wide(out.dtype.type(prepare(source[index], *given))), *shared)
            )
            target[index] = total


def _scan_columns(
    x: Array, out: Array, wide: Array, given: Any, shared: Any, start: int, stop: int
) -> None:
    """(outer, count, inner) to the same, with running totals in the dtype of `wide`."""
    prefer_wide_vectors()
    tiles = (x.shape[2] + _TILE - 1) // _TILE
    totals = np.empty(_TILE, wide.dtype)
    for item in range(start, stop):
        outer, left = item // tiles, item % tiles * _TILE
        for row in range(x.shape[1]):
            source, target = x[outer, row, left : left + _TILE], out[outer, row, left:]
            for index in range(len(source)):
                value = wide.dtype.type(out.dtype.type(prepare(source[index], *given)))
                totals[index] = combine(totals[index], value, *shared) if row else value
                target[index] = totals[index]


@functools.cache
def _specialise(loop: Callable[..., None], first: Elementwise, second: Elementwise) -> Any:
    return jit.kernel(jit.bind(loop, prepare=first.scalar, combine=second.scalar))


def _typed(numbers: Sequence[Any], dtypes: Sequence[DType]) -> tuple[Any, ...]:
    if not numbers:
        return ()
    pairs = zip(numbers, dtypes[-len(numbers) :], strict=True)
    return tuple(scalar_array(number, dtype)[()] for number, dtype in pairs)


def _mapped(inputs: Sequence[Array], first: Step | None) -> tuple[Array, Step, DType]:
    """The array to go through, what to apply to each element, and the dtype that results."""
    if first is not None and len(inputs) > 1:
        inputs, first = [first.function(*inputs, *first.numbers)], None
    if first is None:
        return inputs[0], Step(copy), inputs[0].dtype
    dtypes, stored = first.function.dtypes_for(inputs[0], *first.numbers)
    return inputs[0], Step(first.function, *_typed(first.numbers, dtypes)), stored


def last_run(axes: tuple[int, ...]) -> range:
    """The last of the sorted `axes` that are neighbours. Folding those first keeps the order."""
    if not axes:
        return range(0)
    first = axes[-1]
    while first - 1 in axes:
        first -= 1
    return range(first, axes[-1] + 1)


def _three_axes(x: Array, run: range) -> Array:
    """`x` as a contiguous (outer, count, inner), with the axes of `run` in the middle."""
    count, inner = math.prod(x.shape[run.start : run.stop]), math.prod(x.shape[run.stop :])
    return contiguous(x).reshape(-1, count, inner)


def _reduce(
    x: Array, axes: tuple[int, ...], step: Step, combine: Step, dtype: DType, commutes: bool
) -> Array:
    """The result keeps `axes`, with size 1."""
    if not x.flags.c_contiguous:
        # A transposed array is folded as it lies, if that leaves the elements in their order.
        order = sorted(range(x.ndim), key=lambda axis: -x.strides[axis])
        moved, base = tuple(map(order.index, axes)), x.transpose(order)
        if base.flags.c_contiguous and (commutes or list(moved) == sorted(moved)):
            return _reduce(base, tuple(sorted(moved)), step, combine, dtype, commutes).transpose(
                np.argsort(order)
            )
    run = last_run(axes)
    total = _combine_blocks(_three_axes(x, run), step, combine, dtype, commutes)
    while total.shape[1] > 1:
        total = _combine_blocks(total, Step(copy), combine, dtype)
    total = total.reshape(x.shape[: run.start] + (1,) * len(run) + x.shape[run.stop :])
    earlier = axes[: len(axes) - len(run)]
    return _reduce(total, earlier, Step(copy), combine, dtype, commutes) if earlier else total


def fold(
    inputs: Sequence[Array],
    dim: int | Sequence[int],
    keepdim: bool,
    combine: Step,
    map: Step | None = None,
    finish: Step | None = None,
    init: Scalar | None = None,
    commutes: bool = False,
) -> Array:
    """Apply `map` to each element, `combine` the results along `dim`, and apply `finish`."""
    x, step, stored = _mapped(inputs, map)
    dtype, shape = computed_in(stored), reduced_shape(x.shape, dim, keepdim)
    if x.size == 0:
        total = np.full(shape, 0 if init is None else init, dtype)
    else:
        total = _reduce(x, as_axes(dim, x.ndim), step, combine, dtype, commutes).reshape(shape)
        if init is not None:
            total = combine.function(scalar_array(init, dtype), total, *combine.numbers)
    if finish is not None:
        total = finish.function(total, *finish.numbers)
    return store_as(total, stored) if total.dtype.kind == stored.kind else total


def _combine_blocks(
    values: Array, step: Step, second: Step, dtype: DType, commutes: bool = False
) -> Array:
    """(outer, count, inner) to (outer, blocks, inner)."""
    outer, count, inner = values.shape
    # A small input would not repay the compilation of a second loop.
    freely = commutes and inner == 1 and count >= _LANES and values.size >= _ROW_BLOCK
    blocks = -(-count // (_ROW_BLOCK if inner == 1 else _COLUMN_BLOCK))
    blocks = max(count // _ROW_BLOCK, 1) if freely else blocks  # its last block takes the rest
    out = pool.empty((outer, blocks, inner), dtype)
    if inner == 1:
        loop = _fold_rows_freely if freely else _fold_rows
        arrays = (values.reshape(outer, count), out.reshape(outer, blocks))
    else:
        loop, arrays = _fold_columns, (values, out)
    items = outer * blocks * -(-inner // _TILE)
    _run(loop, items, arrays, step, second, dtype)
    return out


def _run(
    loop: Callable[..., None],
    items: int,
    arrays: tuple[Array, ...],
    step: Step,
    second: Step,
    dtype: DType,
) -> None:
    """`dtype` is the one that `second` combines in."""
    shared = _typed(second.numbers, [dtype] * len(second.numbers))
    kernel = _specialise(loop, step.function, second.function)
    parallel_for(kernel, items, arrays[0].size // items, *arrays, step.numbers, shared)


def scan(inputs: Sequence[Array], dim: int, combine: Step, map: Step | None = None) -> Array:
    """Apply `map` to each element, and `combine` each result with all before it along `dim`."""
    x, step, stored = _mapped(inputs, map)
    if x.size == 0:
        return np.empty(x.shape, stored)
    values = _three_axes(x, last_run(as_axes(dim, x.ndim)))
    # Running totals are kept in float64, as PyTorch keeps them.
    wide = np.dtype(np.float64) if stored.kind == "f" else stored
    return store_as(
        _scan(values, step, combine, computed_in(stored), wide).reshape(x.shape), stored
    )


def _scan(values: Array, step: Step, second: Step, dtype: DType, wide: DType) -> Array:
    outer, count, inner = values.shape
    out = pool.empty(values.shape, dtype)
    if inner > 1:
        items = outer * -(-inner // _TILE)
        _run(_scan_columns, items, (values, out, np.empty(0, wide)), step, second, wide)
        return out
    before = np.empty((outer, 1), wide)
    if count >= THREADED_SIZE and outer < _ENOUGH_ROWS:
        # One more pass, which vectorises, gives each block its start, so threads can share a row.
        totals = _combine_blocks(values, step, second, wide)
        before = _scan(totals, Step(copy), second, wide, wide).reshape(outer, -1)
    arrays = (values.reshape(outer, count), out.reshape(outer, count), before)
    _run(_scan_rows, before.size, arrays, step, second, wide)
    return out
