"""Matrix products on our own threads.

NumPy's BLAS keeps threads of its own, which spin after each call and take cores from the kernel
that follows. It also cannot read a convolution's windows in place, or add a bias as it stores.
Every element is summed in an order that depends on the depth alone.
"""

from __future__ import annotations

import functools
import math
from typing import Any

import numba
import numpy as np

from framework.backends.numba.loops import matrix_vector, tiles
from framework.backends.numba.loops.tiles import PANEL_BYTES
from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import contiguous, copy_of, store_as
from framework.backends.numba.runtime.native import call, pointer, prefer_wide_vectors
from framework.backends.numba.runtime.sweep import data_of
from framework.backends.numba.runtime.threads import parallel_for, threads_for
from framework.backends.numba.runtime.transposing import origins_of, transposer
from framework.backends.numba.runtime.vectors import VECTOR_BYTES, prefetch
from framework.trait.dtypes import Array, DType, Shape, code_of, is_narrow, working_dtype
from framework.trait.shapes import broadcast_pair

# A block of the right matrix stays in the L2 cache, and a tile's rows of the left in the L1.
_DEPTH = 320
_BLOCK_BYTES = 1024  # along a row
_ROWS = 120  # a multiple of every tile's height
_ROWS_BYTES = 8 * _ROWS
_STRIP, _DEPTH_STEP = 48, _DEPTH + 4  # of a copy of the left matrix: bytes across, and columns
_AHEAD = 6  # rows
_SCRATCH_BYTES = _DEPTH_STEP * (_BLOCK_BYTES + _ROWS_BYTES) + 8 * (_DEPTH + _ROWS)
_FAR = 1024  # in bytes: rows this far apart fall into few sets of the cache
# Multiply-adds that take as long as a simple kernel takes for one element.
PRODUCTS_PER_ELEMENT = 16
_SMALL = 1 << 18  # multiply-adds
# The words of what `routines_for` gives.
ITEM_SIZE, MULTIPLY, TRANSPOSE, PRODUCT = range(4)


@jit.inline
def aligned(room: Array) -> int:
    """The first address in `room` at which a vector can start."""
    return -(-np.intp(room.ctypes.data) // 64) * 64  # type: ignore[return-value]


@jit.inline
def product_room() -> Array:
    """Scratch space for `product`. Keep it alive with `keep`."""
    return np.empty(_SCRATCH_BYTES + 64, np.uint8)


@jit.inline
def keep(room: Array) -> None:
    """Numba frees an array after its last use, which does not count uses of its address."""
    room[0] = 0


@jit.inline
def _copy_words(target: int, source: int, size: int) -> None:
    for index in range(size // 4):
        pointer(target, np.uint32)[index] = pointer(source, np.uint32)[index]


@jit.inline
def _pack(routines: Any, target: int, b: int, b_row: int, b_column: int, k: int, n: int) -> None:
    """Copy a block of `b`, whose rows or columns are contiguous, into panels."""
    size = routines[ITEM_SIZE]
    full, rest = n * size // PANEL_BYTES * PANEL_BYTES, n * size % PANEL_BYTES
    width = -(-rest // VECTOR_BYTES) * VECTOR_BYTES
    if rest < width:  # stale bytes might be subnormal numbers, which are slow
        for index in range(k * width // 8):
            pointer(target + full * k, np.uint64)[index] = 0
    if b_column != size:
        for offset in range(0, n * size, PANEL_BYTES):
            panel = (target + offset * k, PANEL_BYTES if offset < full else width)
            source = (b + offset // size * b_column, b_column)
            call(
                routines[TRANSPOSE],
                (*panel, *source, min(PANEL_BYTES, n * size - offset) // size, k),
            )
        return
    for row in range(k):
        prefetch(b + (row + _AHEAD) * b_row, n * size)
        for offset in range(0, full, PANEL_BYTES):
            tiles.copy_bytes(
                target + offset * k + row * PANEL_BYTES, b + row * b_row + offset, PANEL_BYTES
            )
        _copy_words(target + full * k + row * width, b + row * b_row + full, rest)


@jit.inline
def _compact(target: int, a: int, a_column: int, size: int, k: int) -> None:
    """Copy `k` columns of `size` bytes into strips, so that a tile's part lies together."""
    full = size // _STRIP * _STRIP
    for column in range(k):
        source, to = a + column * a_column, target + column * _STRIP
        prefetch(source + _AHEAD * a_column, size)
        for offset in range(0, full, _STRIP):
            tiles.copy_bytes(to + offset * _DEPTH_STEP, source + offset, _STRIP)
        _copy_words(to + full * _DEPTH_STEP, source + full, size - full)


@jit.inline
def _count_up(table: int, count: int, step: int) -> None:
    for index in range(count):
        pointer(table, np.intp)[index] = index * step


def _product(
    table: int,
    scratch: int,
    c: int,
    c_stride: int,
    start: int,
    start_stride: int,
    a: int,
    a_row: int,
    a_column: int,
    b: int,
    b_row: int,
    b_column: int,
    m: int,
    n: int,
    k: int,
    listed: int,
) -> None:
    """`c = start + a @ b` on one thread, with strides in bytes and no size 0.

    With `listed`, the strides of `a` are the addresses of tables of each row's and column's offset.
    """
    prefer_wide_vectors()
    routines = pointer(table, np.intp)
    size = routines[ITEM_SIZE]
    panels, compact = scratch, scratch + _DEPTH * _BLOCK_BYTES
    own_rows = compact + _DEPTH_STEP * _ROWS_BYTES
    own_depths = own_rows + 8 * _ROWS
    step = -(-k // -(-k // _DEPTH))
    copies = not listed and a_row == size and abs(a_column) >= _FAR
    if not listed:
        _count_up(own_rows, min(m, _ROWS), a_row)
        _count_up(own_depths, step, _STRIP if copies else a_column)
    for row in range(_ROWS if copies else 0):
        strip, offset = divmod(row * size, _STRIP)
        pointer(own_rows, np.intp)[row] = strip * _STRIP * _DEPTH_STEP + offset
    for column in range(0, n, _BLOCK_BYTES // size):
        columns = min(_BLOCK_BYTES // size, n - column)
        for depth in range(0, k, step):
            count = min(step, k - depth)
            source = b + depth * b_row + column * b_column
            _pack(routines, panels, source, b_row, b_column, count, columns)
            for row in range(0, m, _ROWS):
                rows, target = min(_ROWS, m - row), c + row * c_stride + column * size
                before = start + row * start_stride + column * size if start else 0
                added = (target, c_stride) if depth else (before, start_stride)
                left = (a + row * a_row + depth * a_column, own_rows, own_depths)
                if listed:
                    left = (a, a_row + 8 * row, a_column + 8 * depth)
                elif copies:
                    _compact(compact, left[0], a_column, rows * size, count)
                    left = (compact, own_rows, own_depths)
                block = (panels, rows, columns, count)
                call(routines[MULTIPLY], (target, c_stride, *added, *left, *block))


@jit.kept
def _compiled_product() -> Any:
    return jit.callback(_product, *[numba.intp] * _product.__code__.co_argcount)


@jit.kept
def routines_for(dtype: DType) -> Array:
    """The item size of float32 or float64, and the addresses of the routines for it."""
    routines = tiles.multiplier(dtype), transposer(dtype.itemsize), _compiled_product()
    return np.array([dtype.itemsize, *[routine.address for routine in routines]])


@jit.inline
def product(routines: Array, room: Array, c: Any, start: Any, a: Any, b: Any, sizes: Any) -> None:
    """`c = start + a @ b`. Each is a tuple of an address and strides, as `_product` takes them."""
    head = (np.intp(routines.ctypes.data), aligned(room))
    call(routines[PRODUCT], (*head, c[0], c[1], *start, *a, *b, *sizes))


@jit.kernel
def _multiply_stacks(
    routines: Array, plan: Array, origins: Array, arrays: Any, start: int, stop: int
) -> None:
    """An item is one part of one product. `arrays` has the ids of c, a, b and the bias or 0."""
    m, n, k, row_parts, column_parts = plan[0], plan[1], plan[2], plan[3], plan[4]
    a_row, a_column, b_row, b_column = plan[5], plan[6], plan[7], plan[8]
    size, room = routines[ITEM_SIZE], product_room()
    width = PANEL_BYTES // size
    panels = -(-n // width)
    for item in range(start, stop):
        matrix, part = divmod(item, row_parts * column_parts)
        down, across = divmod(part, column_parts)
        top, bottom = m * down // row_parts, m * (down + 1) // row_parts
        left = panels * across // column_parts * width
        right = min(panels * (across + 1) // column_parts * width, n)
        c = (data_of(arrays[0]) + ((matrix * m + top) * n + left) * size, n * size)
        a = (data_of(arrays[1]) + origins[matrix, 0] + top * a_row, a_row, a_column)
        b = (data_of(arrays[2]) + origins[matrix, 1] + left * b_column, b_row, b_column)
        bias = (data_of(arrays[3]) + left * size if arrays[3] else 0, 0)
        product(routines, room, c, bias, a, b, (bottom - top, right - left, k, 0))
    keep(room)


@functools.lru_cache(maxsize=256)
def _plan(
    a_shape: Shape, a_strides: Shape, b_shape: Shape, b_strides: Shape, threads: int, size: int
) -> tuple[Shape, Array, Array, int]:
    """The result's shape, the kernel's plan and origins, and the number of items."""
    batch = broadcast_pair(a_shape[:-2], b_shape[:-2])
    (m, k), n = a_shape[-2:], b_shape[-1]
    if batch is None or b_shape[-2] != k:  # the kernel trusts the shapes
        raise ValueError(f"cannot multiply {a_shape} by {b_shape}")
    count = math.prod(batch)
    wanted = -(-threads // count) * (2 if threads > 1 and m * n * k > 1 << 27 else 1)
    # Each part reads its rows of one matrix and packs its columns of the other: squares do least.
    widths = [parts for parts in range(1, wanted + 1) if wanted % parts == 0]
    widths = [parts for parts in widths if parts == 1 or parts * PANEL_BYTES <= n * size]
    across = min(widths, key=lambda parts: m * parts + 2 * n * wanted // parts)
    down = min(wanted // across, m)
    plan = np.array([m, n, k, down, across, *a_strides[-2:], *b_strides[-2:]])
    origins = [origins_of(batch, a_shape, a_strides), origins_of(batch, b_shape, b_strides)]
    return (*batch, m, n), plan, np.stack(origins, 1), count * down * across


def as_factor(x: Array) -> Array:
    """A stack of matrices whose rows or columns are contiguous, in the dtype it is computed in."""
    if is_narrow(x.dtype):
        x = x.astype(working_dtype(x.dtype))
    return x if x.itemsize in x.strides[-2:] else copy_of(x)


def is_finite(x: Array) -> bool:
    """Whether no element is infinite or NaN. It may say no if their sum overflows."""
    with np.errstate(all="ignore"):
        return bool(np.isfinite(np.add.reduce(x, None)))


def is_worthwhile(a: Array, b: Array) -> bool:
    """Whether `a @ b` suits `matmul`. BLAS runs a small product on one thread, with less ado."""
    (m, k), n = a.shape[-2:], b.shape[-1]
    return (
        code_of(a.dtype) == "f"
        and m * n * k >= 64
        and max(a.size * n, b.size * m) > _SMALL
        and 0 not in a.shape + b.shape
    )


def _by_vector(a: Array, b: Array, bias: Array | None) -> Array:
    c = matrix_vector.multiply(*((b.T, a[0]) if len(a) == 1 else (a, b[:, 0])))
    with np.errstate(all="ignore"):
        return store_as(c if bias is None else c + bias, a.dtype).reshape(len(a), -1)


def matmul(a: Array, b: Array, bias: Array | None = None) -> Array:
    """`a @ b + bias`, for stacks of Float matrices that are not empty, and a vector."""
    if a.ndim == b.ndim == 2 and 1 in (len(a), b.shape[1]):
        return _by_vector(a, b, bias)
    stored, a, b = a.dtype, as_factor(a), as_factor(b)
    threads = threads_for(
        max(a.size * b.shape[-1], b.size * a.shape[-2]) // PRODUCTS_PER_ELEMENT + b.size
    )
    shape, plan, origins, items = _plan(a.shape, a.strides, b.shape, b.strides, threads, a.itemsize)
    c = pool.empty(shape, a.dtype)
    bias = None if bias is None else contiguous(bias)
    arrays = (id(c), id(a), id(b), 0 if bias is None else id(bias))
    cost = (c.size * a.shape[-1] // PRODUCTS_PER_ELEMENT + b.size) // items
    parallel_for(_multiply_stacks, items, cost, routines_for(a.dtype), plan, origins, arrays)
    return store_as(c, stored)
