"""Convolution as patches and a product, in pieces where all the patches would not fit in a buffer.

Here `x` is (batch, groups, inputs, *shape), `y` is (batch, groups, outputs, *size), and the weight is
(groups, outputs, inputs, *kernel_size). Each of the three is the same kind of sum over the other two.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

from framework.backends.wgpu.kernels.matmul import matmul, transposed
from framework.backends.wgpu.kernels.sums import add
from framework.backends.wgpu.kernels.windows import Windows, fold_patches, patches
from framework.backends.wgpu.runtime import device, views
from framework.backends.wgpu.runtime.array import WgpuArray, empty
from framework.backends.wgpu.runtime.copies import convert, copy_into
from framework.trait.dtypes import Shape, working_dtype

_MOST_PATCH_BYTES = 2**29  # where buffers may be larger, larger pieces are no faster

# A piece is a range of the batch, of the groups, of a group's inputs, and of the windows along their
# first axis. These are the axes that each array has for them.
_Axes = tuple[int | None, ...]
_X: _Axes = (0, 1, 2, None)
_Y: _Axes = (0, 1, None, 3)
_WEIGHT: _Axes = (None, 0, 2, None)
_Piece = tuple[range, ...]


def _columns(x: WgpuArray, windows: Windows) -> WgpuArray:
    """As (groups, inputs * taps, batch * windows)."""
    batch, groups, inputs = x.shape[:3]
    found = patches(views.reshape(x, (batch, groups * inputs, *windows.shape)), windows)
    return views.reshape(found, (groups, inputs * found.shape[1], math.prod(found.shape[2:])))


def _rows(y: WgpuArray) -> WgpuArray:
    """As (groups, outputs, batch * windows)."""
    places = y.shape[0] * math.prod(y.shape[3:])
    return views.reshape(views.move_axis(y, 0, 2), (*y.shape[1:3], places))


def _filters(weight: WgpuArray) -> WgpuArray:
    return views.reshape(weight, (*weight.shape[:2], math.prod(weight.shape[2:])))


def _y_from(x: WgpuArray, weight: WgpuArray, windows: Windows) -> WgpuArray:
    rows = matmul(_filters(weight), _columns(x, windows))
    return views.move_axis(views.reshape(rows, (*rows.shape[:2], x.shape[0], *windows.size)), 2, 0)


def _weight_from(x: WgpuArray, y: WgpuArray, windows: Windows) -> WgpuArray:
    filters = matmul(_rows(y), transposed(_columns(x, windows)))
    return views.reshape(filters, (*y.shape[1:3], x.shape[2], *windows.kernel_size))


def _x_from(y: WgpuArray, weight: WgpuArray, windows: Windows) -> WgpuArray:
    (batch, groups), inputs, taps = y.shape[:2], weight.shape[2], math.prod(windows.kernel_size)
    columns = matmul(transposed(_filters(weight)), _rows(y))
    x = fold_patches(views.reshape(columns, (groups * inputs, taps, batch, *windows.size)), windows)
    return views.reshape(x, (batch, groups, inputs, *windows.shape))


def _pieces(planes: Shape, windows: Windows) -> list[_Piece]:
    """There are none if the patches fit whole."""
    sizes, row = (*planes, windows.size[0]), math.prod((*windows.kernel_size, *windows.size[1:]))
    if not row:
        return []
    room = min(device.current().max_bytes, _MOST_PATCH_BYTES) // 4 // row
    if math.prod(sizes) <= room:
        return []
    cuts = []
    for size in reversed(sizes):
        length = max(min(size, room), 1)
        cuts.append([range(size)[start : start + length] for start in range(0, size, length)])
        room //= size
    return list(itertools.product(*reversed(cuts)))


def _part(array: WgpuArray, axes: _Axes, piece: _Piece) -> WgpuArray:
    for axis, span in zip(axes, piece, strict=True):
        if axis is not None:
            array = views.take(array, axis, span.start, len(span))
    return array


def _some_windows(windows: Windows, rows: range) -> Windows:
    """Later windows are first ones with less padding, which may be less than none."""
    padding = windows.padding[0] - rows.start * windows.stride[0]
    size = (len(rows), *windows.size[1:])
    return windows._replace(size=size, padding=(padding, *windows.padding[1:]))


def _in_pieces(
    compute: Callable[[WgpuArray, WgpuArray, Windows], WgpuArray],
    first: tuple[WgpuArray, _Axes],
    second: tuple[WgpuArray, _Axes],
    result: tuple[Shape, _Axes],
    planes: Shape,
    windows: Windows,
) -> WgpuArray:
    pieces, dtype = _pieces(planes, windows), first[0].dtype
    if not pieces:
        return compute(first[0], second[0], windows)
    shape, axes = result
    out = empty(shape, working_dtype(dtype))
    for piece in pieces:
        left, right = (convert(_part(*each, piece), out.dtype) for each in (first, second))
        part = compute(left, right, _some_windows(windows, piece[-1]))
        target = _part(out, axes, piece)
        # Along what the result has no axis for, pieces add up.
        is_first = all(
            axis is not None or not span.start for axis, span in zip(axes, piece, strict=True)
        )
        copy_into(target, part if is_first else add(target, part))
    return convert(out, dtype)


def _grouped(array: WgpuArray, axis: int, groups: int) -> WgpuArray:
    shape = array.shape
    return views.reshape(array, (*shape[:axis], groups, shape[axis] // groups, *shape[axis + 1 :]))


def _ungrouped(array: WgpuArray, axis: int) -> WgpuArray:
    shape = array.shape
    return views.reshape(array, (*shape[:axis], shape[axis] * shape[axis + 1], *shape[axis + 2 :]))


def convolve(x: WgpuArray, weight: WgpuArray, windows: Windows, groups: int) -> WgpuArray:
    x, weight = _grouped(x, 1, groups), _grouped(weight, 0, groups)
    shape = (*x.shape[:2], weight.shape[1], *windows.size)
    y = _in_pieces(_y_from, (x, _X), (weight, _WEIGHT), (shape, _Y), x.shape[:3], windows)
    return _ungrouped(y, 1)


def convolve_weight(x: WgpuArray, y: WgpuArray, windows: Windows, groups: int) -> WgpuArray:
    x, y = _grouped(x, 1, groups), _grouped(y, 1, groups)
    shape = (*y.shape[1:3], x.shape[2], *windows.kernel_size)
    weight = _in_pieces(_weight_from, (x, _X), (y, _Y), (shape, _WEIGHT), x.shape[:3], windows)
    return _ungrouped(weight, 0)


def convolve_transposed(
    y: WgpuArray, weight: WgpuArray, windows: Windows, groups: int
) -> WgpuArray:
    y, weight = _grouped(y, 1, groups), _grouped(weight, 0, groups)
    shape = (*y.shape[:2], weight.shape[2], *windows.shape)
    x = _in_pieces(_x_from, (y, _Y), (weight, _WEIGHT), (shape, _X), shape[:3], windows)
    return _ungrouped(x, 1)
