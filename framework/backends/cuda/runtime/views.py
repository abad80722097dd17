"""Views of an array. Each new layout is worked out once."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import contiguous
from framework.backends.cuda.runtime.layout import Layout, axes_of, merged, planned
from framework.trait.dtypes import Shape


@planned
def _permuted(x: Layout, dims: Shape) -> Layout:
    return x.view([x.shape[dim] for dim in dims], [x.strides[dim] for dim in dims])


def permute(x: DeviceArray, dims: Shape) -> DeviceArray:
    return DeviceArray(_permuted(x.layout, dims), x.word, x.memory)


def move_axis(x: DeviceArray, source: int, target: int) -> DeviceArray:
    others = [axis for axis in range(x.ndim) if axis != source]
    return permute(x, (*others[:target], source, *others[target:]))


@planned
def _expanded(x: Layout, shape: Shape) -> Layout:
    return x.view(shape, x.strides_for(shape))


def expand(x: DeviceArray, shape: Shape) -> DeviceArray:
    return DeviceArray(_expanded(x.layout, shape), x.word, x.memory)


@planned
def _reshaped(x: Layout, shape: Shape) -> Layout | None:
    """None if no strides can say it."""
    runs = merged(axes_of(x.shape, x.strides)) if x.size else []
    strides, left, step = [], 1, 0
    for size in reversed(shape):
        if size > 1 and x.size:
            if left == 1:
                left, (step,) = runs.pop()
            if left % size:
                return None
        strides.append(step)
        left, step = left // max(size, 1), step * size
    return x.view(shape, strides[::-1])


def reshape(x: DeviceArray, shape: Shape) -> DeviceArray:
    layout = _reshaped(x.layout, shape)
    if layout is None:
        return reshape(contiguous(x), shape)
    return DeviceArray(layout, x.word, x.memory)


@planned
def _stepped(x: Layout, dim: int, start: int, count: int, step: int) -> tuple[Layout, int]:
    shape, strides = list(x.shape), list(x.strides)
    offset = start * strides[dim] if count else 0
    shape[dim], strides[dim] = count, strides[dim] * step
    return x.view(shape, strides, offset), offset * x.dtype.itemsize


def take(x: DeviceArray, dim: int, start: int, count: int, step: int = 1) -> DeviceArray:
    """`count` elements along `dim`, from `start` in steps that may be negative."""
    return x.view(*_stepped(x.layout, dim, start, count, step))
