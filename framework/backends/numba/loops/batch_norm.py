"""Batch normalisation and its gradients, a channel at a time while the channel is in the cache."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numba import vmath
from framework.backends.numba.loops.gathering import around
from framework.backends.numba.loops.layer_norm import deviations, inverse_root, standardise
from framework.backends.numba.loops.rows import COST_PER_ELEMENT, as_row, empty_like, total_of
from framework.backends.numba.runtime import jit
from framework.backends.numba.runtime.elementwise import store_as
from framework.backends.numba.runtime.threads import parallel_for
from framework.backends.numba.runtime.vectors import Lanes, over_rows
from framework.backends.numba.vmath.emit import Value
from framework.trait.dtypes import Array

_SHORTEST_PLANE = 16


def suits(x: Array) -> bool:
    """Without long runs of one channel, the composite's loops across channels are faster."""
    return x.size > 0 and math.prod(x.shape[2:]) >= _SHORTEST_PLANE


@jit.inline
def _rough_mean(x: Array, channel: int) -> float:
    total = 0.0
    for sample in range(len(x)):
        total += total_of(x[sample, channel])[0]
    mean: float = x.dtype.type(total / (len(x) * x.shape[2]))
    return mean


@jit.kernel
def _forward(
    x: Array,
    out: Array,
    affine: Array,
    moments: Array,
    eps: float,
    lost: Array,
    start: int,
    stop: int,
) -> None:
    count = len(x) * x.shape[2]
    for channel in range(start, stop):
        mean, error, square = _rough_mean(x, channel), 0.0, 0.0
        for sample in range(len(x)):
            total, squares = deviations(x[sample, channel], mean)
            error, square = error + total / count, square + squares / count
        variance = vmath.maximum(square - error**2, 0.0)
        moments[0, channel] = mean + error
        moments[1, channel] = variance
        scale = inverse_root(variance + eps, lost)
        gain, shift = affine[0, channel], affine[1, channel]
        for sample in range(len(x)):
            standardise(out[sample, channel], x[sample, channel], mean, error, scale, gain, shift)


@over_rows(sums=4)
def _moments(slopes: Lanes, row: Lanes, centre: Value) -> tuple[Value, ...]:
    deviation = row - centre
    return deviation, deviation * deviation, slopes, slopes * deviation


@over_rows()
def _input_slopes(
    target: Lanes,
    slopes: Lanes,
    row: Lanes,
    centre: Value,
    gain: Value,
    spread: Value,
    shift: Value,
) -> None:
    target.put(slopes * gain + (row - centre) * spread + shift)


@jit.kernel
def _backward(
    slope: Array,
    x: Array,
    out: Array,
    given: Array,
    sums: Array,
    eps: float,
    lost: Array,
    start: int,
    stop: int,
) -> None:
    """`given` has each channel's weight and the gradients of its mean and variance."""
    count = len(x) * x.shape[2]
    for channel in range(start, stop):
        mean, error, square, total, overlap = _rough_mean(x, channel), 0.0, 0.0, 0.0, 0.0
        for sample in range(len(x)):
            terms = _moments(slope[sample, channel], x[sample, channel], mean)
            error, square = error + terms[0] / count, square + terms[1] / count
            total, overlap = total + terms[2], overlap + terms[3]
        scale = inverse_root(vmath.maximum(square - error**2, 0.0) + eps, lost)
        overlap = (overlap - (error * total if math.isfinite(total) else 0.0)) * scale
        sums[0, channel], sums[1, channel] = overlap, total
        gain = scale * given[0, channel]
        spread = (2 * given[2, channel] - gain * scale * overlap) / count
        shift = (given[1, channel] - gain * total) / count
        shift -= error * spread if math.isfinite(spread) else 0.0
        for sample in range(len(x)):
            place = (sample, channel)
            _input_slopes(out[place], slope[place], x[place], mean, gain, spread, shift)


def batch_norm(
    x: Array, eps: float, weight: Array | None, bias: Array | None
) -> tuple[Array, Array, Array] | None:
    planes, channels, lost = around(x, 1), x.shape[1], np.zeros(1, bool)
    affine = np.array([as_row(weight, channels, 1, x.dtype), as_row(bias, channels, 0, x.dtype)])
    out, moments = empty_like(planes), np.empty_like(affine)
    cost = COST_PER_ELEMENT * x.size // channels
    parallel_for(_forward, channels, cost, planes, out, affine, moments, eps, lost)
    if lost[0]:
        return None
    mean, variance = store_as(moments, x.dtype if weight is None else weight.dtype)
    return store_as(out.reshape(x.shape), x.dtype), mean, variance


def batch_norm_backward(
    slope: Array,
    mean_slope: Array,
    variance_slope: Array,
    x: Array,
    eps: float,
    weight: Array | None,
) -> tuple[Array, Array, Array] | None:
    planes, channels, lost = around(x, 1), x.shape[1], np.zeros(1, bool)
    given = np.array([as_row(weight, channels, 1, x.dtype), mean_slope, variance_slope])
    out, sums = empty_like(planes), np.empty((2, channels), planes.dtype)
    cost = COST_PER_ELEMENT * x.size // channels
    parallel_for(_backward, channels, cost, around(slope, 1), planes, out, given, sums, eps, lost)
    if lost[0]:
        return None
    weight_slope, bias_slope = store_as(sums, mean_slope.dtype)
    return store_as(out.reshape(x.shape), x.dtype), weight_slope, bias_slope
