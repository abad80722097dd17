"""Softmax and layer normalisation, which read a row once if it fits in registers."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.copies import convert, copy
from framework.backends.cuda.runtime.folds import fold
from framework.backends.cuda.runtime.launch import Launch, instance, source_file
from framework.backends.cuda.runtime.rows import ADD
from framework.backends.strided.layout import VECTOR_BYTES, Layout, dense, planned
from framework.trait.dtypes import working_dtype

_HELD = 16  # elements of a row in each thread's registers
_MOST_THREADS = 1024
_SMALLEST_BLOCK = 128
_SHORT_RUN = 32  # rows that a thread adds up for the gradients of a weight and a bias


@planned
def row_launch(name: str, x: Layout, rank: int, varying: str, *flags: bool) -> Launch:
    """The launch of a kernel of rows.cu over the last `rank` axes."""
    split = max(len(x.shape) - rank, 0)
    rows, columns = math.prod(x.shape[:split]), math.prod(x.shape[split:])
    width = VECTOR_BYTES // x.dtype.itemsize
    width = 1 if columns % width else width
    held = _HELD // 2 if x.dtype.itemsize == 8 or width == 1 else _HELD
    needed = max(1 << (-(-columns // held) - 1).bit_length(), 4)
    threads = min(needed, _MOST_THREADS)
    team = f"Team<{threads}, {width}, {held // width}, {str(needed == threads).lower()}>"
    kernel = instance(source_file("rows.cu"), name, x.dtype, team, *flags)
    block = max(threads, _SMALLEST_BLOCK)
    return Launch(kernel, rows * threads if columns else 0, varying, rows, columns, block=block)


def as_rows(x: DeviceArray) -> DeviceArray:
    """`x` in C order at an aligned address."""
    return x if x.layout.is_contiguous and x.layout.phase == 0 else copy(x)


def along(name: str, log: bool, dim: int, *arrays: DeviceArray) -> DeviceArray:
    """Run `softmax` or `softmax_backward` along an axis."""
    last = arrays[0].ndim - 1
    if dim < last:
        moved = [views.move_axis(x, dim, last) for x in arrays]
        return views.move_axis(along(name, log, last, *moved), last, dim)
    rows = [as_rows(x) for x in arrays]
    out = allocate(rows[0].layout)
    row_launch(name, out.layout, 1, "Q" * (len(rows) + 1), log)(out.word, *[x.word for x in rows])
    return out


def layer_norm(
    x: DeviceArray, rank: int, weight: DeviceArray | None, bias: DeviceArray | None, eps: float
) -> DeviceArray:
    x, weight, bias = as_rows(x), weight and as_rows(weight), bias and as_rows(bias)
    out = allocate(x.layout)
    launch = row_launch("layer_norm", x.layout, rank, "QQQQd")
    launch(out.word, x.word, weight.word if weight else 0, bias.word if bias else 0, eps)
    return out


@planned
def _affine_slopes(x: Layout, rank: int) -> tuple[Launch, Layout, Layout]:
    """The launch, and the layouts of the rows' moments and of the partial sums."""
    rows, columns = math.prod(x.shape[:-rank]), math.prod(x.shape[-rank:])
    length = _SHORT_RUN if x.size <= 1 << 25 else 4 * _SHORT_RUN
    runs, wide = -(-rows // length), working_dtype(x.dtype)
    kernel = instance(source_file("rows.cu"), "affine_slopes", x.dtype)
    launch = Launch(kernel, runs * columns, "QQQQ", rows, columns, length)
    return launch, dense(wide, (rows, 4)), dense(wide, (runs, 2, *x.shape[-rank:]))


def layer_norm_backward(
    slope: DeviceArray, x: DeviceArray, rank: int, eps: float, weight: DeviceArray | None
) -> tuple[DeviceArray, DeviceArray, DeviceArray]:
    slope, x, weight = as_rows(slope), as_rows(x), weight and as_rows(weight)
    add_runs, *layouts = _affine_slopes(x.layout, rank)
    out, moments, partial = map(allocate, (x.layout, *layouts))
    launch = row_launch("layer_norm_backward", x.layout, rank, "QQQQQd")
    launch(out.word, moments.word, slope.word, x.word, weight.word if weight else 0, eps)
    add_runs(partial.word, moments.word, slope.word, x.word)
    sums = convert(fold([partial], 0, False, ADD, init=0), x.dtype)
    of_weight, of_bias = (views.reshape(views.take(sums, 0, i, 1), x.shape[-rank:]) for i in (0, 1))
    return out, of_weight, of_bias
