"""Arithmetic on shapes that the API, the rules and the kernels all need."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

from framework.trait.dtypes import Shape


@lru_cache(maxsize=1024)
def broadcast_pair(first: Shape, second: Shape) -> Shape | None:
    """The shape that two shapes broadcast to, or None if they do not."""
    rank = max(len(first), len(second))
    padded = [(1,) * (rank - len(shape)) + shape for shape in (first, second)]
    pairs = list(zip(*padded, strict=True))
    if any(a != b and a != 1 and b != 1 for a, b in pairs):
        return None
    return tuple(b if a == 1 else a for a, b in pairs)


def as_axes(dim: int | Sequence[int], ndim: int) -> tuple[int, ...]:
    """A checked `Dim` or `Dims` as a sorted tuple. A 0-d tensor accepts axis 0 but has none."""
    if ndim == 0:
        return ()
    return (dim % ndim,) if isinstance(dim, int) else tuple(sorted([axis % ndim for axis in dim]))


def reduced_count(shape: Shape, dim: int | Sequence[int]) -> int:
    """How many elements go into each result of a reduction."""
    return math.prod([shape[axis] for axis in as_axes(dim, len(shape))])


def reduced_shape(shape: Shape, dim: int | Sequence[int], keepdim: bool) -> Shape:
    """The shape of a reduction's result."""
    axes = as_axes(dim, len(shape))
    if keepdim:
        return tuple([1 if axis in axes else size for axis, size in enumerate(shape)])
    return tuple([size for axis, size in enumerate(shape) if axis not in axes])


def fits_within(shape: Shape, whole: Shape) -> bool:
    """Whether `shape` broadcasts to `whole`."""
    return broadcast_pair(shape, whole) == whole


def row_axes(dim: int | Sequence[int] | None, ndim: int) -> tuple[int, ...]:
    """A `Dim` or a `Dims`, checked or not, counted from the end. () unless they are neighbours."""
    return _row_axes(dim if dim is None or isinstance(dim, int) else tuple(dim), ndim)


@lru_cache(maxsize=1024)
def _row_axes(dim: int | tuple[int, ...] | None, ndim: int) -> tuple[int, ...]:
    given = range(ndim) if dim is None else (dim,) if isinstance(dim, int) else dim
    axes = sorted([axis % ndim - ndim for axis in given if -ndim <= axis < ndim])
    are_neighbours = axes and axes == list(range(axes[0], axes[0] + len(given)))
    return tuple(axes) if are_neighbours else ()


def is_last_axis(dim: int | Sequence[int] | None, ndim: int) -> bool:
    return row_axes(dim, ndim) == (-1,)


def are_rows(shape: Shape) -> bool:
    """Whether a kernel over rows suits this shape. It shares out whole rows, so few may not be long."""
    if not shape or 0 in shape:
        return False
    return shape[-1] <= 1 << 17 or shape[-1] <= min(math.prod(shape[:-1]) << 16, 1 << 24)
