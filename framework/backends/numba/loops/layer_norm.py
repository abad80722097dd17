"""Layer normalisation and its gradient, a row at a time while the row is in the cache."""

from __future__ import annotations

import numpy as np

from framework.backends.numba import vmath
from framework.backends.numba.loops.rows import accumulate, total_of
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import computed_in, contiguous
from framework.backends.numba.runtime.native import prefer_wide_vectors
from framework.trait.dtypes import Array, DType


def as_row(parameter: Array | None, dtype: DType) -> Array:
    """A weight or a bias as the loops take it: flat, and empty if there is none."""
    return np.empty(0, computed_in(dtype)) if parameter is None else contiguous(parameter).ravel()


@jit.inline
def _standardise(source: Array, target: Array, eps: float) -> float:
    """Fill `target` with `(source - mean) * scale`, and give the scale."""
    mean = total_of(source) / len(source)
    squares = 0.0
    for index in range(len(source)):
        squares = accumulate(squares, (source[index] - mean) ** 2)
    scale = 1 / vmath.sqrt(squares / len(source) + eps)
    for index in range(len(source)):
        target[index] = (source[index] - mean) * scale
    return scale


@jit.kernel
def layer_norm_rows(
    x: Array, out: Array, weight: Array, bias: Array, eps: float, start: int, stop: int
) -> None:
    prefer_wide_vectors()
    for row in range(start, stop):
        target = out[row]
        _standardise(x[row], target, eps)
        for index in range(len(weight)):
            target[index] *= weight[index]
        for index in range(len(bias)):
            target[index] += bias[index]


@jit.kernel
def layer_norm_backward_rows(
    slope: Array, x: Array, out: Array, eps: float, start: int, stop: int
) -> None:
    prefer_wide_vectors()
    real, width = out.dtype.type, out.shape[1]
    for row in range(start, stop):
        slopes, target = slope[row], out[row]
        scale = real(_standardise(x[row], target, eps))
        overlap = 0.0
        for index in range(width):
            overlap = accumulate(overlap, slopes[index] * target[index])
        mean_slope, mean_overlap = real(total_of(slopes) / width), real(overlap / width)
        for index in range(width):
            target[index] = scale * (slopes[index] - mean_slope - target[index] * mean_overlap)
