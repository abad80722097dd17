"""Reductions and scans from the scalar functions of a spec's `map` and `combine`.

Elements are combined in order, unless `combine` commutes, in groups whose bounds depend only on
the shape. So `combine` need only be associative, rounding error stays small, and no result depends
on the number of threads.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from framework.backends.blocks import BLOCK_SIZE, fold_blocks, scan_blocks
from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import (
    Elementwise,
    contiguous,
    copy,
    store_as,
)
from framework.backends.numba.runtime.fold_loops import (
    COLUMN_BLOCK,
    LANES,
    ROW_BLOCK,
    TILE,
    fold_columns,
    fold_rows,
    fold_rows_freely,
    scan_columns,
    scan_rows,
)
from framework.backends.numba.runtime.threads import THREADED_SIZE, parallel_for
from framework.trait.dtypes import Array, DType, Scalar, code_of, scalar_array, working_dtype
from framework.trait.shapes import as_axes, reduced_shape
from framework.trait.stand_ins import FoldCall, StandIn
from framework.trait.widening import Widened

_ENOUGH_ROWS = 16  # for a scan to keep the threads busy with whole rows


class Step:
    """A scalar function with the plain numbers that follow its tensor arguments."""

    def __init__(self, function: Elementwise, *numbers: Any) -> None:
        self.function = function
        self.numbers = numbers

    def __call__(self, *arrays: Array) -> Array:
        return self.function(*arrays, *self.numbers)


@jit.kept
def _specialise(loop: Callable[..., None], first: Elementwise, second: Elementwise) -> Any:
    return jit.kernel(jit.bind(loop, prepare=first.scalar, combine=second.scalar))


def _typed(numbers: Sequence[Any], dtypes: Sequence[DType]) -> tuple[Any, ...]:
    if not numbers:
        return ()
    pairs = zip(numbers, dtypes[-len(numbers) :], strict=True)
    return tuple(scalar_array(number, dtype)[()] for number, dtype in pairs)


def _mapped(
    inputs: Sequence[Array | Widened], first: Step | None
) -> tuple[Array, DType, Step, DType]:
    """The array to go through, the dtype that it must first be given, its step, and that one's dtype."""
    if first is not None and len(inputs) > 1:
        # Mapped narrow values must not be rounded before it is combined.
        _, stored = first.function.dtypes_for(*inputs, *first.numbers)
        wide = [np.asarray(each, working_dtype(each.dtype)) for each in inputs]
        return first.function(*wide, *first.numbers), working_dtype(stored), Step(copy), stored
    x = inputs[0]
    source = x.source if isinstance(x, Widened) else x
    if first is None:  # the loops widen whatever they can read
        return source, working_dtype(source.dtype), Step(copy), x.dtype
    dtypes, stored = first.function.dtypes_for(np.empty((), x.dtype), *first.numbers)
    return (
        source,
        working_dtype(x.dtype),
        Step(first.function, *_typed(first.numbers, dtypes)),
        stored,
    )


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
            total = _reduce(base, tuple(sorted(moved)), step, combine, dtype, commutes)
            return total.transpose(np.argsort(order))
    run = last_run(axes)
    total = _combine_blocks(_three_axes(x, run), step, combine, dtype, commutes)
    while total.shape[1] > 1:
        total = _combine_blocks(total, Step(copy), combine, dtype)
    total = total.reshape(x.shape[: run.start] + (1,) * len(run) + x.shape[run.stop :])
    earlier = axes[: len(axes) - len(run)]
    return _reduce(total, earlier, Step(copy), combine, dtype, commutes) if earlier else total


def fold(
    inputs: Sequence[Array | Widened],
    dim: int | Sequence[int],
    keepdim: bool,
    combine: Step,
    map: Step | None = None,
    finish: Step | None = None,
    init: Scalar | None = None,
    commutes: bool = False,
) -> Array:
    """Apply `map` to each element, `combine` the results along `dim`, and apply `finish`."""
    if isinstance(inputs[0], StandIn):
        return FoldCall(inputs, dim, keepdim, combine, map, finish, init)
    x, read_as, step, stored = _mapped(inputs, map)
    dtype, shape = working_dtype(stored), reduced_shape(x.shape, dim, keepdim)
    if x.size == 0:
        total = np.full(shape, 0 if init is None else init, dtype)
    else:
        axes = as_axes(dim, x.ndim)
        if x.dtype == read_as:
            total = _reduce(x, axes, step, combine, dtype, commutes)
        else:
            total = fold_blocks(
                x,
                axes,
                lambda block: _reduce(block.astype(read_as), axes, step, combine, dtype, commutes),
                combine,
                np.concatenate,
            )
        total = total.reshape(shape)
        if init is not None:
            total = combine.function(scalar_array(init, dtype), total, *combine.numbers)
    if finish is not None:
        total = finish.function(total, *finish.numbers)
    return store_as(total, stored) if code_of(total.dtype) == code_of(stored) else total


def _combine_blocks(
    values: Array, step: Step, second: Step, dtype: DType, commutes: bool = False
) -> Array:
    """(outer, count, inner) to (outer, blocks, inner)."""
    outer, count, inner = values.shape
    # A small input would not repay the compilation of a second loop.
    freely = commutes and inner == 1 and count >= LANES and values.size >= ROW_BLOCK
    blocks = -(-count // (ROW_BLOCK if inner == 1 else COLUMN_BLOCK))
    blocks = max(count // ROW_BLOCK, 1) if freely else blocks  # its last block takes the rest
    out = pool.empty((outer, blocks, inner), dtype)
    if inner == 1:
        loop = fold_rows_freely if freely else fold_rows
        arrays = (values.reshape(outer, count), out.reshape(outer, blocks))
    else:
        loop, arrays = fold_columns, (values, out)
    items = outer * blocks * -(-inner // TILE)
    _run(loop, items, arrays, step, second, dtype)
    return out


def _run(
    loop: Callable[..., None],
    items: int,
    arguments: tuple[Any, ...],
    step: Step,
    second: Step,
    dtype: DType,
) -> None:
    """`dtype` is the one that `second` combines in."""
    shared = _typed(second.numbers, [dtype] * len(second.numbers))
    kernel = _specialise(loop, step.function, second.function)
    parallel_for(kernel, items, arguments[0].size // items, *arguments, step.numbers, shared)


def scan(
    inputs: Sequence[Array | Widened], dim: int, combine: Step, map: Step | None = None
) -> Array:
    """Apply `map` to each element, and `combine` each result with all before it along `dim`."""
    x, read_as, step, stored = _mapped(inputs, map)
    if x.size == 0:
        return np.empty(x.shape, stored)
    # Running totals are kept in float64, as PyTorch keeps them.
    wide = np.dtype(np.float64) if code_of(stored) == "f" else stored
    if x.dtype == read_as or x.size <= BLOCK_SIZE:
        x = x.astype(read_as, copy=False)
        return store_as(_scan_axis(x, dim, step, combine, working_dtype(stored), wide), stored)

    def scan_block(block: Array) -> Array:
        return _scan_axis(block.astype(read_as), dim, step, combine, wide, wide)

    out = pool.empty(x.shape, stored)
    with np.errstate(over="ignore"):
        scan_blocks(x, out, dim, scan_block, combine)
    return out


def _scan_axis(x: Array, dim: int, step: Step, combine: Step, dtype: DType, wide: DType) -> Array:
    run = last_run(as_axes(dim, x.ndim))
    # A flipped array, as in a gradient, is gone through from its end, and its result is flipped.
    flips = x.ndim and x.strides[dim] < 0 and x.shape[dim] < THREADED_SIZE
    values = _three_axes(np.flip(x, dim) if flips else x, run)
    out = _scan(values, step, combine, dtype, wide, -1 if flips else 1).reshape(x.shape)
    return np.flip(out, dim) if flips else out


def _scan(
    values: Array, step: Step, second: Step, dtype: DType, wide: DType, direction: int = 1
) -> Array:
    outer, count, inner = values.shape
    out = pool.empty(values.shape, dtype)
    if inner > 1:
        items = outer * -(-inner // TILE)
        _run(scan_columns, items, (values, out, np.empty(0, wide), direction), step, second, wide)
        return out
    before = np.empty((outer, 1), wide)
    if count >= THREADED_SIZE and outer < _ENOUGH_ROWS:
        # One more pass, which vectorises, gives each block its start, so threads can share a row.
        totals = _combine_blocks(values, step, second, wide)
        before = _scan(totals, Step(copy), second, wide, wide).reshape(outer, -1)
    arguments = (values.reshape(outer, count), out.reshape(outer, count), before, direction)
    _run(scan_rows, before.size, arguments, step, second, wide)
    return out
