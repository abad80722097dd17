"""A matrix times a vector, which reads each element once and so is not worth packing for."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.loops.rows import dot, fill
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import contiguous
from framework.backends.numba.runtime.threads import parallel_for
from framework.backends.numba.runtime.vectors import Lanes, over_rows
from framework.backends.numba.vmath.emit import Value
from framework.trait.dtypes import Array

_BLOCK = 128  # rows that are added up in order into one partial result


@jit.kernel
def _dot_rows(matrix: Array, vector: Array, out: Array, start: int, stop: int) -> None:
    for row in range(start, stop):
        out[row] = dot(matrix[row], vector)[0]


@over_rows()
def _add_scaled(total: Lanes, row: Lanes, factor: Value) -> None:
    total.put(total + row * factor)


@jit.kernel
def _weigh_rows(matrix: Array, vector: Array, out: Array, start: int, stop: int) -> None:
    for block in range(start, stop):
        fill(out[block], 0)
        for row in range(block * _BLOCK, min((block + 1) * _BLOCK, len(matrix))):
            _add_scaled(out[block], matrix[row], vector[row])


def multiply(matrix: Array, vector: Array) -> Array:
    """`matrix @ vector`, for a matrix that is not empty, in the dtype that it is computed in."""
    vector = contiguous(vector)
    if not matrix.flags.c_contiguous and matrix.flags.f_contiguous:
        rows = contiguous(matrix.T)
        parts = np.empty((-(-len(rows) // _BLOCK), len(matrix)), rows.dtype)
        parallel_for(_weigh_rows, len(parts), _BLOCK * len(matrix), rows, vector, parts)
        with np.errstate(all="ignore"):
            total: Array = parts.sum(0)
        return total
    out = np.empty(len(matrix), vector.dtype)
    parallel_for(_dot_rows, len(out), len(vector), contiguous(matrix), vector, out)
    return out
