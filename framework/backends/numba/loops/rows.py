"""What the kernels that normalise rows share: vectorised folds of one row, and the launch."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np

from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import contiguous, store_as
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import Array

_MAGNITUDE_BITS = (1 << 63) - 1
_COST_PER_ELEMENT = 3  # several passes over each row, next to one for a simple kernel


def _plus(total: float, term: float) -> float:
    return total + term


# The one addition that the compiler may reorder, so that a running total vectorises. The order
# depends on the row's length alone, and a float64 total keeps the error small.
accumulate = cast(
    Callable[[float, float], float], numba.njit(fastmath={"reassoc"}, **jit.INLINE)(_plus)
)


@jit.inline
def total_of(row: Array) -> float:
    total = 0.0
    for index in range(len(row)):
        total = accumulate(total, row[index])
    return total


@jit.inline
def _in_order(bits: Any) -> Any:
    """Turns a float's bits into an integer that sorts as the float does, and back."""
    return bits ^ ((bits >> 63) & _MAGNITUDE_BITS)


@jit.inline
def peak_of(row: Array) -> Any:
    """The largest element; unspecified beside a NaN. A maximum of integers vectorises."""
    peak = -_MAGNITUDE_BITS - 1
    for index in range(len(row)):
        peak = max(peak, _in_order(np.float64(row[index]).view(np.int64)))
    return row.dtype.type(np.int64(_in_order(peak)).view(np.float64))


def map_rows(loop: Callable[..., None], inputs: list[Array], first_axis: int, *args: Any) -> Array:
    """Run `loop(*inputs, out, *args, start, stop)`, a row being all the axes from `first_axis` on.

    The inputs and the result have one shape and dtype.
    """
    like = inputs[0]
    if like.size == 0:
        return np.empty(like.shape, like.dtype)
    width = math.prod(like.shape[first_axis:])
    matrices = [contiguous(x).reshape(-1, width) for x in inputs]
    out = np.empty(matrices[0].shape, matrices[0].dtype)
    parallel_for(loop, len(out), _COST_PER_ELEMENT * width, *matrices, out, *args)
    return store_as(out.reshape(like.shape), like.dtype)
