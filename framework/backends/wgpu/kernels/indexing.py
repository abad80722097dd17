"""Reading and writing at the positions that an index gives. They are clamped to the axis."""

from __future__ import annotations

from framework.backends.strided.layout import Layout, planned
from framework.backends.wgpu.kernels.places import beside, walk, with_places
from framework.backends.wgpu.kernels.sorting import sort
from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray, empty
from framework.backends.wgpu.runtime.copies import copy, in_memory
from framework.backends.wgpu.runtime.elementwise import Elementwise
from framework.backends.wgpu.runtime.library import COMPUTED
from framework.backends.wgpu.runtime.shader import Shader, Strided, source_file
from framework.trait.dtypes import DTYPES, Shape, working_dtype

_INDEX = DTYPES["int32"]
# The most entries that one thread of a scatter folds. Where the order shows in the rounding, it is as
# many as lavapipe's limit on loops allows, so that the result is that of the other backends.
_LONGEST_FOLD, _LONGEST_ROUNDED_FOLD = 2**10, 2**18
_ON_BOOL = {"sum": "amax", "prod": "amin"}
_FOLDS = {
    "sum": "x + y",
    "prod": "x * y",
    "amax": "maximum<{}>(x, y)",
    "amin": "minimum<{}>(x, y)",
    "last": "y",
}

_clamped = Elementwise(
    "clamped",
    "return min(max(index, Integer(0)), last);",
    "Integer",
    index="Integer",
    last="Integer",
)


@planned
def _gather_walk(x: Layout, dim: int, index: Layout) -> dict[str, Shape]:
    return walk(index.shape, beside(x, dim), index.strides)


def gather(x: WgpuArray, dim: int, index: WgpuArray) -> WgpuArray:
    x, index, out = in_memory(x), in_memory(index), empty(index.shape, x.dtype)
    Shader(with_places("gather.wgsl"), I=index.dtype).run(
        out.size,
        {"out": out},
        x=Strided(x),
        index=Strided(index),
        size=x.shape[dim],
        stride=x.layout.strides[dim],
        origins=(x.offset, index.offset),
        **_gather_walk(x.layout, dim, index.layout),
    )
    return out


@planned
def _scatter_walk(out: Layout, dim: int, src: Layout, lines: Layout) -> dict[str, Shape]:
    along = tuple(int(axis == dim) for axis in range(len(src.shape)))
    return walk(src.shape, beside(out, dim), beside(src, dim), beside(lines, dim), along)


def _sorted_lines(index: WgpuArray, dim: int, size: int) -> tuple[WgpuArray, WgpuArray]:
    # An index that is repeated along an axis, as an embedding's is, is sorted only once.
    for axis, stride in enumerate(index.layout.strides):
        if axis != dim and stride == 0:
            index = views.take(index, axis, 0, 1)
    lines = _clamped(views.move_axis(index, dim, index.ndim - 1), size - 1, dtype=_INDEX)
    return sort(lines, descending=False)


def scatter_reduce(
    x: WgpuArray, dim: int, index: WgpuArray, src: WgpuArray, reduce: str
) -> WgpuArray:
    if index.size == 0:
        return x
    reduce = _ON_BOOL.get(reduce, reduce) if x.dtype.kind == "b" else reduce
    return _fold_into(copy(x), dim, index, src, reduce)


def _fold_into(x: WgpuArray, dim: int, index: WgpuArray, src: WgpuArray, reduce: str) -> WgpuArray:
    """Write over `x`, which starts its buffer, and give it."""
    fold = _FOLDS[reduce].format(COMPUTED[x.dtype.name])
    shader = Shader(with_places("scatter.wgsl"), T=x.dtype, FOLD=fold)
    positions, order = _sorted_lines(index, dim, x.shape[dim])
    lines = views.move_axis(order, x.ndim - 1, dim).layout
    src, entries, skip = in_memory(src), index.shape[dim], 1
    rounds = x.dtype.kind == "f" and reduce in ("sum", "prod")
    while True:
        span = min(skip * (_LONGEST_ROUNDED_FOLD if rounds else _LONGEST_FOLD), entries)
        out = x if span == entries else empty(src.shape, working_dtype(x.dtype))
        shader.run(
            src.size,
            {"out": out},
            src=Strided(src),
            positions=positions,
            order=order,
            entries=entries,
            span=span,
            skip=skip,
            out_stride=out.layout.strides[dim],
            src_stride=src.layout.strides[dim],
            origins=(0, src.offset),
            **_scatter_walk(out.layout, dim, src.layout, lines),
        )
        if span == entries:
            return out
        src, skip = out, span


def set_rows(out: WgpuArray, index: WgpuArray, src: WgpuArray) -> None:
    """Write each row of `src` into the matrix `out`. The last of several for one position wins."""
    if src.size:
        lines = views.expand(views.reshape(index, (index.size, 1)), src.shape)
        _fold_into(out, 0, lines, src, "last")


def true_positions(counts: WgpuArray, total: int) -> WgpuArray:
    """Where the running sum of a mask goes up. It ends at `total`."""
    out = empty((total,), counts.dtype)
    shader = Shader(source_file("true_positions.wgsl"), I=counts.dtype)
    shader.run(counts.size if total else 0, {"out": out}, counts=counts)
    return out
