"""Convolution as a matrix product that reads its windows in place.

Element `k` of window `i` lies at `windows[i] + taps[k]` in the padded input, for any rank, stride
and dilation. The product runs across output channels, and each block is transposed as it is stored.
"""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from framework.backends.numba.loops import products
from framework.backends.numba.loops.products import ITEM_SIZE, TRANSPOSE, aligned, keep, product
from framework.backends.numba.loops.rows import fill
from framework.backends.numba.loops.tiles import PANEL_BYTES
from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.elementwise import contiguous
from framework.backends.numba.runtime.native import call
from framework.backends.numba.runtime.sweep import data_of
from framework.backends.numba.runtime.threads import parallel_for, threads_for
from framework.trait.dtypes import Array, Shape, working_dtype
from framework.trait.windows import Windows

# A block of the result, which stays in the L2 cache until it is transposed.
_BLOCK_ROWS, _BLOCK_BYTES = 480, 512
_BLOCK_STRIDE = _BLOCK_BYTES + 64
_MOST_PARTS, _PARTS_ELEMENTS = 16, 1 << 18  # partial sums of a weight's gradient


def _reach(windows: Windows) -> Shape:
    """How much of each padded axis they read."""
    axes = zip(windows.size, windows.kernel_size, windows.stride, windows.dilation, strict=True)
    return tuple([(count - 1) * step + (taps - 1) * gap + 1 for count, taps, step, gap in axes])


def suits(windows: Windows, shape: Shape) -> bool:
    """Whether a padded copy of an input with these spatial axes is of a sensible size."""
    read = math.prod(shape) + math.prod(windows.size) * math.prod(windows.kernel_size)
    return min(windows.padding) >= 0 and math.prod(_reach(windows)) <= 4 * read


def _offsets(sizes: Shape, steps: Any) -> Array:
    table = np.zeros(1, np.intp)
    for size, step in zip(sizes, steps, strict=True):
        table = np.add.outer(table, np.arange(size) * step).ravel()
    return table


@jit.kernel
def _pad(x: Array, out: Array, rows: Array, count: int, start: int, stop: int) -> None:
    """`rows` has where each run of `count` elements starts in a plane of `x`, and of `out`."""
    for plane in range(start, stop):
        fill(out[plane], 0)
        for row in range(len(rows)):
            fill(out[plane, rows[row, 1] : rows[row, 1] + count], x[plane, rows[row, 0] :])


@functools.lru_cache(maxsize=256)
def _padding_rows(shape: Shape, reach: Shape, padding: Shape) -> tuple[Array, int]:
    kept = [max(min(n, end - pad), 0) for n, end, pad in zip(shape, reach, padding, strict=True)]
    steps = [[math.prod(s[axis + 1 :]) for axis in range(len(s))] for s in (shape, reach)]
    source, target = [_offsets((*kept[:-1], min(kept[-1], 1)), step) for step in steps]
    return np.stack([source, target + np.dot(padding, steps[1])], 1), kept[-1]


def _padded(x: Array, windows: Windows) -> Array:
    shape, reach = x.shape[2:], _reach(windows)
    if not any(windows.padding) and all(map(int.__le__, reach, shape)):
        return x.astype(working_dtype(x.dtype), copy=False)
    planes = contiguous(x).reshape(-1, math.prod(shape))
    out = pool.empty((len(planes), math.prod(reach)), planes.dtype)
    rows, count = _padding_rows(shape, reach, windows.padding)
    parallel_for(_pad, len(out), out.shape[1], planes, out, rows, count)
    return out.reshape(*x.shape[:2], *reach)


@functools.lru_cache(maxsize=256)
def _tables(
    windows: Windows, channels: int, strides: Shape, mirrored: bool = False
) -> tuple[Array, Array]:
    """The offset of each window in a sample, and of each channel and tap in a window."""
    starts = _offsets(windows.size, np.multiply(windows.stride, strides[2:]))
    taps = _offsets(windows.kernel_size, np.multiply(windows.dilation, strides[2:]))
    return starts, np.add.outer(
        np.arange(channels) * strides[1], taps[:: -1 if mirrored else 1]
    ).ravel()


def _blocks(rows: int, columns: int, size: int, wanted: int) -> tuple[int, int, int]:
    """The rows and columns of a block, so that there are at least `wanted`; and how many."""
    width = _BLOCK_BYTES // size
    if -(-rows // _BLOCK_ROWS) * -(-columns // width) < wanted:
        width = PANEL_BYTES // size
    across = -(-columns // width)
    height = -(-rows // max(-(-rows // _BLOCK_ROWS), -(-wanted // across)))
    return height, width, -(-rows // height) * across


@jit.inline
def _block_at(item: int, rows: int, columns: int, height: int, width: int) -> tuple[int, ...]:
    """The item's matrix, then the top, left, rows and columns of its block."""
    rest, left = divmod(item, -(-columns // width))
    matrix, top = divmod(rest, -(-rows // height))
    top, left = top * height, left * width
    return matrix, top, left, min(height, rows - top), min(width, columns - left)


@jit.kernel
def _forward(
    routines: Array, plan: Any, starts: Array, taps: Array, arrays: Any, start: int, stop: int
) -> None:
    batch, groups, n, height, width, x_sample, x_group, w_group, w_tap, w_channel = plan
    size, room, places = routines[ITEM_SIZE], products.product_room(), len(starts)
    space, table = np.empty(height * _BLOCK_STRIDE + 64, np.uint8), np.empty(height, np.intp)
    block, addresses = aligned(space), (np.intp(table.ctypes.data), np.intp(taps.ctypes.data))
    for item in range(start, stop):
        group, top, left, rows, columns = _block_at(item, batch * places, n, height, width)
        sample, place = divmod(top, places)
        for row in range(rows):
            table[row] = sample * x_sample + starts[place]
            sample, place = (sample, place + 1) if place + 1 < places else (sample + 1, 0)
        x = (data_of(arrays[1]) + group * x_group, *addresses)
        weight = (data_of(arrays[2]) + group * w_group + left * w_channel, w_tap, w_channel)
        bias = (data_of(arrays[3]) + (group * n + left) * size if arrays[3] else 0, 0)
        sizes = (rows, columns, len(taps), 1)
        product(routines, room, (block, _BLOCK_STRIDE), bias, x, weight, sizes)
        row = 0
        while row < rows:
            sample, place = divmod(top + row, places)
            count, channel = min(rows - row, places - place), (sample * groups + group) * n + left
            target = (data_of(arrays[0]) + (channel * places + place) * size, places * size)
            source = (block + row * _BLOCK_STRIDE, _BLOCK_STRIDE)
            call(routines[TRANSPOSE], (*target, *source, count, columns))
            row += count
    keep(room)
    keep(space)
    keep(table)


def forward(
    x: Array, filters: Array, bias: Array | None, windows: Windows, mirrored: bool = False
) -> Array:
    """`filters` is (groups, a group's input channels and taps, its output channels).

    With `mirrored`, each channel's taps are taken in reverse.
    """
    x, filters = _padded(x, windows), products.as_factor(filters)
    groups, depth, n = filters.shape
    channels, bias = x.shape[1] // groups, None if bias is None else contiguous(bias)
    out = pool.empty((len(x), groups * n, *windows.size), x.dtype)
    work = out.size * (1 + depth // products.PRODUCTS_PER_ELEMENT)
    wanted = -(-(2 * threads_for(work) - 1) // groups)
    height, width, count = _blocks(out.size // (groups * n), n, x.itemsize, wanted)
    plan = (len(x), groups, n, height, width, x.strides[0], channels * x.strides[1])
    arrays = (id(out), id(x), id(filters), 0 if bias is None else id(bias))
    tables = _tables(windows, channels, x.strides, mirrored)
    shared = products.routines_for(x.dtype), plan + filters.strides, *tables, arrays
    parallel_for(_forward, groups * count, work // (groups * count), *shared)
    return out


@jit.kernel
def _weight(
    routines: Array, plan: Any, starts: Array, taps: Array, arrays: Any, start: int, stop: int
) -> None:
    batch, groups, n, height, width, x_sample, x_group, parts = plan
    size, room, places, depth = routines[ITEM_SIZE], products.product_room(), len(starts), len(taps)
    space = np.empty(height * _BLOCK_STRIDE + 64, np.uint8)
    block = (aligned(space), _BLOCK_STRIDE)
    for item in range(start, stop):
        matrix, top, left, rows, columns = _block_at(item, depth, n, height, width)
        part, group = divmod(matrix, groups)
        addresses = (np.intp(taps.ctypes.data) + 8 * top, np.intp(starts.ctypes.data))
        before = (0, 0)
        for sample in range(batch * part // parts, batch * (part + 1) // parts):
            x = (data_of(arrays[1]) + sample * x_sample + group * x_group, *addresses)
            channel = (sample * groups + group) * n + left
            y = (data_of(arrays[2]) + channel * places * size, size, places * size)
            product(routines, room, block, before, x, y, (rows, columns, places, 1))
            before = block
        target = (data_of(arrays[0]) + ((matrix * n + left) * depth + top) * size, depth * size)
        call(routines[TRANSPOSE], (*target, *block, rows, columns))
    keep(room)
    keep(space)


def weight_gradient(x: Array, y: Array, windows: Windows, groups: int) -> Array:
    """The gradient at the weight, given the result's, `y`."""
    x, y = _padded(x, windows), contiguous(y)
    channels, n = x.shape[1] // groups, y.shape[1] // groups
    starts, taps = _tables(windows, channels, x.strides)
    # Only the shapes decide which samples are summed together.
    parts = max(min(len(x), _MOST_PARTS, _PARTS_ELEMENTS // (y.shape[1] * len(taps))), 1)
    shape = (y.shape[1], channels, *windows.kernel_size)
    out = pool.empty((parts, *shape) if parts > 1 else shape, x.dtype)
    work = y.size * (1 + len(taps) // products.PRODUCTS_PER_ELEMENT)
    wanted = -(-(2 * threads_for(work) - 1) // (groups * parts))
    height, width, count = _blocks(len(taps), n, x.itemsize, wanted)
    plan = (len(x), groups, n, height, width, x.strides[0], channels * x.strides[1], parts)
    shared = products.routines_for(x.dtype), plan, starts, taps, (id(out), id(x), id(y))
    items = parts * groups * count
    parallel_for(_weight, items, work // items, *shared)
    with np.errstate(all="ignore"):
        return out.sum(0) if parts > 1 else out
