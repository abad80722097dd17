"""Where an array's elements lie. Layouts are shared, so a plan is found by their identity."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias, TypeVar, cast

from framework.trait.dtypes import DTYPES, DType, Shape
from framework.trait.shapes import broadcast_pair

Planner = TypeVar("Planner", bound=Callable[..., object])
# A size, and the stride along it of each of several arrays.
Axis: TypeAlias = tuple[int, tuple[int, ...]]

VECTOR_BYTES = 16
MAX_PLANS = 4096


def planned(planner: Planner) -> Planner:
    """Remember what a function of layouts and sizes has worked out."""
    return cast(Planner, lru_cache(MAX_PLANS)(planner))


class Layout:
    """Make one with `dense`, `strided` or `immediate`. Strides are in elements.

    `phase` is the first element's address modulo 16. It is None for an immediate array, which is
    one number, kept on the host and passed to kernels by value.
    """

    __slots__ = ("dtype", "is_contiguous", "nbytes", "phase", "shape", "size", "strides")

    def __init__(self, dtype: DType, shape: Shape, strides: Shape, phase: int | None) -> None:
        self.dtype = DTYPES[dtype.name]
        self.shape = tuple(map(int, shape))
        self.strides = tuple(map(int, strides))
        self.phase = phase
        self.size = math.prod(self.shape)
        self.nbytes = self.size * dtype.itemsize
        self.is_contiguous = phase is not None and self.strides == dense_strides(self.shape)

    def view(self, shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> Layout:
        """The layout of a view that starts `offset` elements further on."""
        if self.phase is None:
            return immediate(self.dtype, tuple(shape))
        phase = (self.phase + offset * self.dtype.itemsize) % VECTOR_BYTES
        return strided(self.dtype, shape, strides, phase)

    def strides_for(self, shape: Shape) -> Shape:
        """The strides when broadcast to `shape`."""
        return (0,) * (len(shape) - len(self.shape)) + self.strides


_shared = lru_cache(4 * MAX_PLANS)(Layout)


def dense_strides(shape: Sequence[int]) -> Shape:
    """Those of C order. Here and in every layout, an axis of one element has stride 0."""
    strides, step = [], 1
    for size in reversed(shape):
        strides.append(step if size > 1 else 0)
        step *= size
    return tuple(reversed(strides)) if step else (0,) * len(shape)


def strides_in(order: Sequence[int] | None, shape: Shape) -> Shape:
    """Those of an array whose axes lie in that order, or in C's. Unlike a layout's, none is 0."""
    order = order or range(len(shape))
    steps = {axis: math.prod(shape[x] for x in order[i + 1 :]) for i, axis in enumerate(order)}
    return tuple([steps[axis] for axis in range(len(shape))])


def strided(dtype: DType, shape: Sequence[int], strides: Sequence[int], phase: int = 0) -> Layout:
    if 0 in shape:
        return dense(dtype, tuple(shape))
    used = tuple([stride if size > 1 else 0 for size, stride in zip(shape, strides, strict=True)])
    return _shared(dtype, tuple(shape), used, phase)


@planned
def dense(dtype: DType, shape: Shape) -> Layout:
    """That of a new array in C order."""
    return _shared(dtype, shape, dense_strides(shape), 0)


def immediate(dtype: DType, shape: Shape) -> Layout:
    return dense(dtype, shape) if 0 in shape else _shared(dtype, shape, (0,) * len(shape), None)


def axes_of(shape: Sequence[int], *strides: Sequence[int]) -> list[Axis]:
    return list(zip(shape, zip(*strides, strict=True), strict=True))


def merged(axes: Iterable[Axis]) -> list[Axis]:
    """The fewest axes that reach the same places in the same order."""
    found: list[Axis] = []
    for size, steps in axes:
        if size == 1:
            continue
        if found and found[-1][1] == tuple([step * size for step in steps]):
            size *= found.pop()[0]
        found.append((size, steps))
    return found


def walk(axes: Iterable[Axis], arrays: int) -> tuple[int, tuple[int, ...]]:
    """How many axes are left after merging; and their sizes, then the steps along each."""
    fewest = merged(axes) or [(1, (0,) * arrays)]
    sizes = [size for size, _ in fewest]
    return len(sizes), (*sizes, *[step for _, steps in fewest for step in steps])


def result_layout(dtype: DType, shape: Shape, inputs: Sequence[object]) -> Layout:
    """C order, unless all the large inputs are transposed alike: then reading in their order is faster."""
    orders = {
        tuple(sorted(range(len(shape)), key=lambda axis: -abs(x.strides[axis])))
        for x in inputs
        if isinstance(x, Layout) and x.shape == shape and x.phase is not None
        if all(stride or size == 1 for size, stride in zip(shape, x.strides, strict=True))
    }
    long_axes = [[axis for axis in order if shape[axis] > 1] for order in orders]
    if len(orders) != 1 or not long_axes[0] or long_axes[0][-1] == max(long_axes[0]):
        return dense(dtype, shape)
    return strided(dtype, shape, strides_in(orders.pop(), shape))


def common_shape(layouts: Iterable[Layout]) -> Shape:
    """The one they broadcast to. Kernels trust it, and a hand-written method may pass anything."""
    shape: Shape = ()
    for x in layouts:
        wider = broadcast_pair(shape, x.shape)
        if wider is None:
            raise ValueError(f"cannot broadcast {shape} and {x.shape}")
        shape = wider
    return shape
