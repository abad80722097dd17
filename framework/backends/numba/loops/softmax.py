"""Softmax, its logarithm and their gradients, a row at a time while the row is in the cache."""

from __future__ import annotations

import math
from collections.abc import Callable

from framework.backends.numba import vmath
from framework.backends.numba.loops.rows import accumulate, map_rows, peak_of, total_of
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.native import prefer_wide_vectors
from framework.trait.dtypes import Array


def along_rows(loop: Callable[..., None], inputs: list[Array], dim: int) -> Array | None:
    """None unless `dim` is the innermost axis: across columns, a composite's body is as fast."""
    return map_rows(loop, inputs, dim) if math.prod(inputs[0].shape[dim + 1 :]) == 1 else None


@jit.inline
def _exponentials(source: Array, target: Array) -> tuple[float, float]:
    """Fill `target` with `exp(source - peak)`; give the peak and their sum."""
    peak = peak_of(source)
    for index in range(len(source)):
        target[index] = vmath.exp(source[index] - peak)
    return peak, total_of(target)


@jit.kernel
def softmax_rows(x: Array, out: Array, start: int, stop: int) -> None:
    prefer_wide_vectors()
    for row in range(start, stop):
        target = out[row]
        scale = out.dtype.type(1 / _exponentials(x[row], target)[1])
        for index in range(len(target)):
            target[index] *= scale


@jit.kernel
def log_softmax_rows(x: Array, out: Array, start: int, stop: int) -> None:
    prefer_wide_vectors()
    for row in range(start, stop):
        source, target = x[row], out[row]
        peak, total = _exponentials(source, target)
        log_total = out.dtype.type(vmath.log(total))
        for index in range(len(target)):
            target[index] = (source[index] - peak) - log_total


@jit.kernel
def softmax_backward_rows(slope: Array, result: Array, out: Array, start: int, stop: int) -> None:
    prefer_wide_vectors()
    for row in range(start, stop):
        slopes, shares, target = slope[row], result[row], out[row]
        total = 0.0
        for index in range(len(target)):
            total = accumulate(total, slopes[index] * shares[index])
        expected = out.dtype.type(total)
        for index in range(len(target)):
            target[index] = shares[index] * (slopes[index] - expected)


@jit.kernel
def log_softmax_backward_rows(
    slope: Array, result: Array, out: Array, start: int, stop: int
) -> None:
    prefer_wide_vectors()
    for row in range(start, stop):
        slopes, logs, target = slope[row], result[row], out[row]
        total = out.dtype.type(total_of(slopes))
        for index in range(len(target)):
            target[index] = slopes[index] - vmath.exp(logs[index]) * total
