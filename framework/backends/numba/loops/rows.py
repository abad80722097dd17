"""What the kernels that work a row at a time share."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.elementwise import contiguous
from framework.backends.numba.runtime.vectors import Lanes, over_rows
from framework.backends.numba.vmath.emit import Value
from framework.trait.dtypes import Array, DType, working_dtype

COST_PER_ELEMENT = 3  # several passes over each row, next to one for a simple kernel


@over_rows(sums=1)
def total_of(row: Lanes) -> tuple[Value]:
    return (row,)


@over_rows(sums=1)
def dot(first: Lanes, second: Lanes) -> tuple[Value]:
    return (first * second,)


@over_rows(peak=True)
def peak_of(row: Lanes) -> tuple[Value]:
    return (row,)


@over_rows()
def fill(row: Lanes, value: Value) -> None:
    """`value` may be a number or another row."""
    row.put(value)


@over_rows()
def rescale(row: Lanes, factor: Value) -> None:
    row.put(row * factor)


def as_rows(x: Array, first_axis: int) -> Array:
    """`x`, which is not empty, as a matrix whose rows are all the axes from `first_axis` on."""
    return contiguous(x).reshape(-1, math.prod(x.shape[first_axis:]))


def as_row(vector: Array | None, size: int, default: float, dtype: DType) -> Array:
    """A weight or a bias as the loops take it."""
    if vector is None:
        return np.full(size, default, working_dtype(dtype))
    return contiguous(vector).ravel()


def empty_like(x: Array) -> Array:
    return pool.empty(x.shape, x.dtype)
