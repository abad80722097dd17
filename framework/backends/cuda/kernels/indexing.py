"""Reading and writing at the positions that an index gives."""

from __future__ import annotations

from framework.backends.cuda.kernels.sorting import sort
from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray, allocate, empty
from framework.backends.cuda.runtime.copies import bits_of, convert, copy, in_memory
from framework.backends.cuda.runtime.elementwise import Elementwise
from framework.backends.cuda.runtime.launch import Launch, instance, run, source_file
from framework.backends.strided.layout import Layout, axes_of, dense, planned, walk
from framework.trait.dtypes import DTYPES, Shape, code_of

_SOURCE = source_file("indexing.cu")
_INDEX = DTYPES["int64"]
_ON_BOOL = {"sum": "amax", "prod": "amin"}

_clamped = Elementwise(
    "clamped",
    "return op::minimum(op::maximum(index, Integer(0)), last);",
    "Integer",
    index="Integer",
    last="Integer",
)


def _beside(x: Layout, dim: int) -> Shape:
    return (*x.strides[:dim], 0, *x.strides[dim + 1 :])


def _places(x: Layout, dim: int, index: Layout, *others: Layout) -> tuple[int, tuple[int, ...]]:
    strides = [_beside(x, dim), index.strides, *[other.strides for other in others]]
    return walk(axes_of(index.shape, *strides), len(strides))


@planned
def _gatherer(x: Layout, dim: int, index: Layout) -> tuple[Launch, Layout]:
    rank, places = _places(x, dim, index)
    kernel = instance(_SOURCE, "gather", bits_of(x.dtype), index.dtype, rank)
    launch = Launch(kernel, index.size, "QQQ", index.size, places, x.shape[dim], x.strides[dim])
    return launch, dense(x.dtype, index.shape)


def gather(x: DeviceArray, dim: int, index: DeviceArray) -> DeviceArray:
    x, index = in_memory(x), in_memory(index)
    launch, layout = _gatherer(x.layout, dim, index.layout)
    out = allocate(layout)
    launch(out.word, x.word, index.word)
    return out


@planned
def _scatterer(out: Layout, dim: int, index: Layout, src: Layout, reduce: str) -> Launch:
    rank, places = _places(out, dim, index, src)
    kernel = instance(_SOURCE, "scatter", out.dtype, index.dtype, rank, reduce.upper())
    return Launch(kernel, index.size, "QQQ", index.size, places, out.shape[dim], out.strides[dim])


@planned
def _sorted_scatterer(out: Layout, dim: int, lines: Layout, src: Layout, reduce: str) -> Launch:
    along = [int(axis == dim) for axis in range(len(src.shape))]
    strides = [_beside(x, dim) for x in (out, src, lines)]
    rank, places = walk(axes_of(src.shape, *strides, along), 4)
    kernel = instance(_SOURCE, "scatter_sorted", out.dtype, rank, reduce.upper())
    steps = (src.shape[dim], out.strides[dim], src.strides[dim])
    return Launch(kernel, src.size, "QQQQ", src.size, places, *steps)


def _scatter_in_order(
    out: DeviceArray, dim: int, index: DeviceArray, src: DeviceArray, reduce: str
) -> DeviceArray:
    """Fold `src` into `out`, and give that."""
    # An index that is repeated along an axis, as an embedding's is, is sorted only once.
    for axis, stride in enumerate(index.layout.strides):
        if axis != dim and stride == 0:
            index = views.take(index, axis, 0, 1)
    lines = _clamped(convert(views.move_axis(index, dim, out.ndim - 1), _INDEX), out.shape[dim] - 1)
    positions, order = sort(lines, descending=False)
    src, layout = in_memory(src), views.move_axis(order, out.ndim - 1, dim).layout
    launch = _sorted_scatterer(out.layout, dim, layout, src.layout, reduce)
    launch(out.word, src.word, positions.word, order.word)
    return out


def scatter_reduce(
    x: DeviceArray, dim: int, index: DeviceArray, src: DeviceArray, reduce: str
) -> DeviceArray:
    if index.size == 0:
        return x
    if code_of(x.dtype) == "f" and reduce in ("sum", "prod"):
        return _scatter_in_order(copy(x), dim, index, src, reduce)
    # Atomic operations take 4 or 8 bytes.
    wide = (
        x.dtype
        if x.dtype.itemsize >= 4
        else DTYPES["float32" if code_of(x.dtype) == "f" else "int32"]
    )
    reduce = _ON_BOOL.get(reduce, reduce) if code_of(x.dtype) == "b" else reduce
    out, index, src = copy(x, wide), in_memory(index), in_memory(convert(src, wide))
    _scatterer(out.layout, dim, index.layout, src.layout, reduce)(out.word, index.word, src.word)
    return convert(out, x.dtype)


def set_rows(out: DeviceArray, index: DeviceArray, src: DeviceArray) -> None:
    """Write each row of `src` into the matrix `out`. The last of several for one position wins."""
    if src.size:
        lines = views.expand(views.reshape(index, (index.size, 1)), src.shape)
        _scatter_in_order(out, 0, lines, src, "last")


def true_positions(counts: DeviceArray, total: int) -> DeviceArray:
    """Where the running sum of a mask goes up. It ends at `total`."""
    out = empty((total,), _INDEX)
    run(instance(_SOURCE, "true_positions"), counts.size, out, counts, counts.size)
    return out
