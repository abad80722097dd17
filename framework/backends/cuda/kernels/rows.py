"""Softmax and layer normalisation, which read a row once if it fits in registers."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.copies import copy
from framework.backends.cuda.runtime.launch import Launch, instance, source_file
from framework.backends.cuda.runtime.layout import VECTOR_BYTES, Layout, planned

_HELD = 16  # elements of a row in each thread's registers
_MOST_THREADS = 1024
_SMALLEST_BLOCK = 128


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
