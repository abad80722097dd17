"""The numpy kernels for the sorting ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, working_dtype


@loop_kernel()
def _bisect_floats__loop(
    lanes: Lanes,
    sample: Place,
    r: Place,
    m: Place,
    steps: int,
    right: bool,
    R: int,
    N: int,
    M: int,
    rows: Read[float],
    values: Read[float],
    out: Write[int],
) -> None:
    values_value = values[(sample * R + r) * M + m]
    found = lanes.cell(0)
    for bit in lanes.along(0, steps, descending=True):
        found_now = found.value
        further = found_now + np.left_shift(1, bit)
        rows_value = rows[(sample * R + r) * N + np.minimum(np.maximum(further - 1, 0), N - 1)]
        is_at_most = rows_value <= values_value
        chosen = np.where(is_at_most, is_at_most, values_value != values_value)
        is_before = np.where(
            right, chosen, np.invert((rows_value >= values_value) | (rows_value != rows_value))
        )
        chosen_2 = lanes.cell(np.asarray(0, lanes.integer))
        for _ in lanes.where(is_before & (further <= N)):
            chosen_2.set(further)
        for _ in lanes.otherwise():
            chosen_2.set(found_now)
        found.set(chosen_2.value)
    out[(sample * R + r) * M + m] = found.value


@loop_kernel()
def _bisect_ints__loop(
    lanes: Lanes,
    sample: Place,
    r: Place,
    m: Place,
    steps: int,
    right: bool,
    R: int,
    N: int,
    M: int,
    rows: Read[int],
    values: Read[int],
    out: Write[int],
) -> None:
    values_value = values[(sample * R + r) * M + m]
    found = lanes.cell(0)
    for bit in lanes.along(0, steps, descending=True):
        found_now = found.value
        further = found_now + np.left_shift(1, bit)
        rows_value = rows[(sample * R + r) * N + np.minimum(np.maximum(further - 1, 0), N - 1)]
        is_before = np.where(right, rows_value <= values_value, rows_value < values_value)
        chosen = lanes.cell(np.asarray(0, lanes.integer))
        for _ in lanes.where(is_before & (further <= N)):
            chosen.set(further)
        for _ in lanes.otherwise():
            chosen.set(found_now)
        found.set(chosen.value)
    out[(sample * R + r) * M + m] = found.value


class SortingKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _argsort(self, x: Array, dim: int, descending: bool, count: int) -> Array:
        x = x.astype(
            working_dtype(x.dtype), copy=False
        )  # bfloat16's own sort does not put NaN last
        if descending:
            # Sorting from the far end and reading backwards leaves ties in their first order.
            order = x.shape[dim] - 1 - np.flip(np.argsort(np.flip(x, dim), dim, stable=True), dim)
        else:
            order = np.argsort(x, dim, stable=True)
        return np.take(order, np.arange(count), dim).astype(np.int64, copy=False)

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
