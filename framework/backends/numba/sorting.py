"""The numba kernels for the sorting ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.loops import Place, Read, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.intrinsics import lane_row
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.numba.loops import ordering
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@loop_kernel(lanes=2)
def _bisect_floats__loop(
    real: Real,
    sample: Place,
    r: Place,
    first_m: Place,
    lanes: Lanes,
    steps: int,
    right: bool,
    R: int,
    N: int,
    M: int,
    rows: Read[float],
    values: Read[float],
    out: Write[int],
) -> int:
    found = lane_row(np.int64)
    for lane in range(lanes):
        lanes_are_apart()
        found[lane] = 0
    for bit in range(steps - 1, -1, -1):
        for lane in range(lanes):
            lanes_are_apart()
            chosen = 0
            m = first_m + lane
            values_value = values[(sample * R + r) * M + m]
            found_now = found[lane]
            further = found_now + vmath.left_shift(1, bit)
            rows_value = rows[
                (sample * R + r) * N + vmath.minimum(vmath.maximum(further - 1, 0), N - 1)
            ]
            is_at_most = rows_value <= values_value
            chosen_2 = vmath.where(is_at_most, is_at_most, values_value != values_value)
            is_before = vmath.where(
                right,
                chosen_2,
                vmath.invert((rows_value >= values_value) | (rows_value != rows_value)),
            )
            if is_before & (further <= N):
                chosen = further
            else:
                chosen = found_now
            found[lane] = chosen
    for lane in range(lanes):
        lanes_are_apart()
        m = first_m + lane
        out[(sample * R + r) * M + m] = found[lane]
    return 0


@loop_kernel(lanes=2)
def _bisect_ints__loop(
    real: Real,
    sample: Place,
    r: Place,
    first_m: Place,
    lanes: Lanes,
    steps: int,
    right: bool,
    R: int,
    N: int,
    M: int,
    rows: Read[int],
    values: Read[int],
    out: Write[int],
) -> int:
    found = lane_row(np.int64)
    for lane in range(lanes):
        lanes_are_apart()
        found[lane] = 0
    for bit in range(steps - 1, -1, -1):
        for lane in range(lanes):
            lanes_are_apart()
            chosen = 0
            m = first_m + lane
            values_value = values[(sample * R + r) * M + m]
            found_now = found[lane]
            further = found_now + vmath.left_shift(1, bit)
            rows_value = rows[
                (sample * R + r) * N + vmath.minimum(vmath.maximum(further - 1, 0), N - 1)
            ]
            is_before = vmath.where(right, rows_value <= values_value, rows_value < values_value)
            if is_before & (further <= N):
                chosen = further
            else:
                chosen = found_now
            found[lane] = chosen
    for lane in range(lanes):
        lanes_are_apart()
        m = first_m + lane
        out[(sample * R + r) * M + m] = found[lane]
    return 0


class SortingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _argsort(self, x: Array, dim: int, descending: bool, count: int) -> Array:
        return ordering.argsort(x, dim, descending, count)

    def _bisect_floats(self, rows: Array, values: Array, steps: int, right: bool) -> Array:
        work = Loops("bisect_floats", [rows, values], steps=steps)
        vmap_shape = rows.shape[:-2]
        samples = math.prod(vmap_shape)
        R = rows.shape[-2]
        N = rows.shape[-1]
        M = values.shape[-1]
        rows = work.read(rows, float, samples, R, N)
        values = work.read(values, float, samples, R, M)
        out = work.empty(int, samples, R, M)
        _bisect_floats__loop.run(work, (samples, R, M), steps, right, R, N, M, rows, values, out)
        return work.result(out, *vmap_shape, R, M)

    def _bisect_ints(self, rows: Array, values: Array, steps: int, right: bool) -> Array:
        work = Loops("bisect_ints", [rows, values], steps=steps)
        vmap_shape = rows.shape[:-2]
        samples = math.prod(vmap_shape)
        R = rows.shape[-2]
        N = rows.shape[-1]
        M = values.shape[-1]
        rows = work.read(rows, int, samples, R, N)
        values = work.read(values, int, samples, R, M)
        out = work.empty(int, samples, R, M)
        _bisect_ints__loop.run(work, (samples, R, M), steps, right, R, N, M, rows, values, out)
        return work.result(out, *vmap_shape, R, M)
