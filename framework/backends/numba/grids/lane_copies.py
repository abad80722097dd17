"""Transposing the parts of an array that a run of lanes has, so that the lanes lie side by side."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from framework.backends.loops import Buffer
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.native import call, pointer
from framework.backends.numba.runtime.transposing import transposer
from framework.trait.dtypes import Array, Shape

# The words of a record. Then come the bytes from one part to the next, along each axis of the grid.
_ROUTINE, _DATA, _SCRATCH, _ITEM, _COUNT, _IS_READ, _STEPS = range(7)


def record_of(x: Buffer, grid: Shape, axes: Shape, scratch: int) -> Array:
    """The array has these axes of the grid in front. Its copy goes `scratch` bytes into the space."""
    item, count = x.data.itemsize, x.data.size // math.prod(grid)
    inner = [axes[axes.index(axis) + 1 :] for axis in range(len(grid))]
    steps = [item * count * math.prod([grid[axis] for axis in each]) for each in inner]
    head = [transposer(item).address, x.data.ctypes.data, scratch, item, count, not x.is_blank]
    return np.array([*head, *steps], np.intp)


@jit.inline
def _origin(words: Any, point: Any) -> int:
    address: int = words[_DATA]
    for axis in range(len(point)):
        address += point[axis] * words[_STEPS + axis]
    return address


@jit.inline
def copied_in(record: int, space: int, point: Any, axis: int, lanes: int) -> int:
    """The address of the copy. One lane needs none."""
    words = pointer(record, np.intp)
    origin, copy = _origin(words, point), space + words[_SCRATCH]
    if lanes > 1 and words[_IS_READ]:
        target, source = (copy, lanes * words[_ITEM]), (origin, words[_STEPS + axis])
        call(words[_ROUTINE], (*target, *source, lanes, words[_COUNT]))
    return copy if lanes > 1 else origin


@jit.inline
def copy_out(record: int, space: int, point: Any, axis: int, lanes: int) -> None:
    words = pointer(record, np.intp)
    if lanes > 1:
        target = _origin(words, point), words[_STEPS + axis]
        source = space + words[_SCRATCH], lanes * words[_ITEM]
        call(words[_ROUTINE], (*target, *source, words[_COUNT], lanes))
