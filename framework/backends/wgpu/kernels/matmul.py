"""Matrix products, which read their operands where they lie."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from framework.backends.strided.layout import Layout, dense, planned
from framework.backends.wgpu.kernels.places import walk, with_places
from framework.backends.wgpu.kernels.sums import total
from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray, allocate
from framework.backends.wgpu.runtime.copies import convert, filled, in_memory
from framework.backends.wgpu.runtime.shader import Shader, Strided
from framework.trait.dtypes import DType, working_dtype

_NARROW, _WIDE = 32, 128  # the sides that a tile may have
_LANE_AREA = 64
_SPARSEST_TILE = 8  # tiles are used if they cover at most so many times the result
_LEAST_TILED_WORK = 2**16  # below this, a launch costs more than either shader's work

# Where few results have a long depth, it is cut into parts, to give this many threads work.
_BUSY_THREADS = 2**16
_SHORTEST_PART = 256
# It is always cut at these lengths: lavapipe silently ends a thread's loops after 65,535 turns.
_LONGEST_PLAIN, _LONGEST_TILED = 2**12, 2**16


class _Plan(NamedTuple):
    out: Layout  # with an axis in front if the depth is cut
    run: Callable[..., None]
    launched: int  # threads, or workgroups
    arguments: dict[str, Any]


def _covered(size: int, side: int) -> int:
    return -(-size // side) * side


def _side(size: int, dtype: DType) -> int:
    """Wide tiles of int64 would need more workgroup memory than every adapter has."""
    is_snug = _covered(size, _WIDE) <= 1.25 * _covered(size, _NARROW)
    return _WIDE if is_snug and dtype.itemsize <= 4 else _NARROW


def _part_length(depth: int, threads: int, longest: int) -> int:
    parts = max(min(_BUSY_THREADS // threads, depth // _SHORTEST_PART), -(-depth // longest))
    return _covered(-(-depth // parts), 8)


@planned
def _plan(a: Layout, b: Layout) -> _Plan:
    (rows, depth), columns = a.shape[-2:], b.shape[-1]
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    *a_batch, a_line, a_step = a.strides_for((*batch, rows, depth))
    *b_batch, b_step, b_line = b.strides_for((*batch, depth, columns))
    height, width = _side(rows, a.dtype), _side(columns, a.dtype)
    matrices, area = math.prod(batch), _covered(rows, height) * _covered(columns, width)
    size = matrices * rows * columns
    is_tiled = area <= _SPARSEST_TILE * rows * columns and size * depth >= _LEAST_TILED_WORK
    threads = matrices * area // _LANE_AREA if is_tiled else size
    length = _part_length(depth, threads, _LONGEST_TILED if is_tiled else _LONGEST_PLAIN)
    parts = -(-depth // length)

    shape = (*batch, rows, columns)
    out = dense(a.dtype, shape) if parts == 1 else dense(working_dtype(a.dtype), (parts, *shape))
    strides = [
        (length * a_step, *a_batch, a_line, 0),
        (length * b_step, *b_batch, 0, b_line),
        (length, *[0] * len(shape)),
    ]
    arguments: dict[str, Any] = {"depth": depth, "length": length}
    arguments |= {"a_step": a_step, "b_step": b_step}
    if not is_tiled:
        shader = Shader(with_places("matmul_plain.wgsl"), T=a.dtype)
        return _Plan(out, shader.run, out.size, arguments | walk((parts, *shape), *strides))
    arguments |= {"rows": rows, "columns": columns, "a_line": a_line, "b_line": b_line}
    arguments |= walk((parts, *batch), *[each[:-2] for each in strides])
    lanes = height * width // _LANE_AREA
    shader = Shader(with_places("matmul_tiled.wgsl"), lanes, T=a.dtype, HEIGHT=height, WIDTH=width)
    return _Plan(out, shader.run_groups, parts * threads // lanes, arguments)


def transposed(x: WgpuArray) -> WgpuArray:
    return views.move_axis(x, x.ndim - 1, x.ndim - 2)


def matmul(a: WgpuArray, b: WgpuArray) -> WgpuArray:
    if not a.size or not b.size:
        batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
        return filled((*batch, a.shape[-2], b.shape[-1]), 0, a.dtype)
    a, b = in_memory(a), in_memory(b)
    layout, run, launched, arguments = _plan(a.layout, b.layout)
    out = allocate(layout)
    run(
        launched,
        {"out": out},
        a=Strided(a),
        b=Strided(b),
        origins=(a.offset, b.offset),
        **arguments,
    )
    return convert(total(out), a.dtype) if out.ndim > max(a.ndim, b.ndim) else out
