"""The cuda kernels for the sorting ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels.sorting import sort
from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import copy
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.loops import Place, Read, Write
from framework.trait.backend import Backend


@loop_kernel()
def _bisect_floats__loop(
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
) -> str:
    return """
    Real values_value = values[(sample * R + r) * M + m];
    Integer found = Integer(0);
    for (Integer bit = steps - Integer(1); bit >= Integer(0); --bit) {
        Integer found_now = found;
        Integer further = found_now + op::left_shift(Integer(1), bit);
        Real rows_value = rows[(sample * R + r) * N + op::minimum(op::maximum(further - Integer(1), Integer(0)), N - Integer(1))];
        bool is_at_most = rows_value <= values_value;
        bool chosen = op::where(is_at_most, is_at_most, values_value != values_value);
        bool is_before = op::where(right, chosen, op::bit_not(op::bit_or(rows_value >= values_value, rows_value != rows_value)));
        Integer chosen_2 = Integer(0);
        if (op::bit_and(is_before, further <= N)) {
            chosen_2 = further;
        } else {
            chosen_2 = found_now;
        }
        found = chosen_2;
    }
    out.set((sample * R + r) * M + m, found);
    """


@loop_kernel()
def _bisect_ints__loop(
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
) -> str:
    return """
    Integer values_value = values[(sample * R + r) * M + m];
    Integer found = Integer(0);
    for (Integer bit = steps - Integer(1); bit >= Integer(0); --bit) {
        Integer found_now = found;
        Integer further = found_now + op::left_shift(Integer(1), bit);
        Integer rows_value = rows[(sample * R + r) * N + op::minimum(op::maximum(further - Integer(1), Integer(0)), N - Integer(1))];
        bool is_before = op::where(right, rows_value <= values_value, rows_value < values_value);
        Integer chosen = Integer(0);
        if (op::bit_and(is_before, further <= N)) {
            chosen = further;
        } else {
            chosen = found_now;
        }
        found = chosen;
    }
    out.set((sample * R + r) * M + m, found);
    """


class SortingKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _argsort(self, x: DeviceArray, dim: int, descending: bool, count: int) -> DeviceArray:
        last = x.ndim - 1
        _, order = sort(views.move_axis(x, dim, last), descending)
        if count < x.shape[dim]:  # a view would keep all the rest alive
            order = copy(views.take(order, last, 0, count))
        return views.move_axis(order, last, dim)

    def _bisect_floats(
        self, rows: DeviceArray, values: DeviceArray, steps: int, right: bool
    ) -> DeviceArray:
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

    def _bisect_ints(
        self, rows: DeviceArray, values: DeviceArray, steps: int, right: bool
    ) -> DeviceArray:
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
