"""The wgpu kernels for the sorting ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Write
from framework.backends.wgpu.kernels.sorting import sort
from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.copies import copy
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend
from framework.trait.kinds import Int


@loop_kernel(slots=3)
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
    let values_value = keep_float(1, load_values((sample * R + r) * M + m));
    var found = keep_int(2, Integer(0));
    for (var bit = keep_int(3, steps - 1); bit >= Integer(0); bit = keep_int(3, bit - 1)) {
        if pauses(3) { return PAUSED; }
        let found_now = found;
        let further = found_now + bitwise_left_shift<Integer>(Integer(1), bit);
        let rows_value = load_rows((sample * R + r) * N + minimum<Integer>(maximum<Integer>(further - Integer(1), Integer(0)), N - Integer(1)));
        let is_at_most = le<Real>(rows_value, values_value);
        let chosen = select(ne<Real>(values_value, values_value), is_at_most, is_at_most);
        let is_before = select(bitwise_not<bool>(bitwise_or<bool>(ge<Real>(rows_value, values_value), ne<Real>(rows_value, rows_value))), chosen, right);
        var chosen_2 = Integer(0);
        if bitwise_and<bool>(is_before, le<Integer>(further, N)) {
            chosen_2 = further;
        } else {
            chosen_2 = found_now;
        }
        found = keep_int(2, chosen_2);
    }
    store_out((sample * R + r) * M + m, found);
    """


@loop_kernel(slots=3)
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
    let values_value = keep_int(1, load_values((sample * R + r) * M + m));
    var found = keep_int(2, Integer(0));
    for (var bit = keep_int(3, steps - 1); bit >= Integer(0); bit = keep_int(3, bit - 1)) {
        if pauses(3) { return PAUSED; }
        let found_now = found;
        let further = found_now + bitwise_left_shift<Integer>(Integer(1), bit);
        let rows_value = load_rows((sample * R + r) * N + minimum<Integer>(maximum<Integer>(further - Integer(1), Integer(0)), N - Integer(1)));
        let is_before = select(lt<Integer>(rows_value, values_value), le<Integer>(rows_value, values_value), right);
        var chosen = Integer(0);
        if bitwise_and<bool>(is_before, le<Integer>(further, N)) {
            chosen = further;
        } else {
            chosen = found_now;
        }
        found = keep_int(2, chosen);
    }
    store_out((sample * R + r) * M + m, found);
    """


class SortingKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _argsort(self, x: WgpuArray, dim: int, descending: bool, count: int) -> WgpuArray:
        last = x.ndim - 1
        _, order = sort(views.move_axis(x, dim, last), descending)
        return views.move_axis(
            copy(views.take(order, last, 0, count), self.default_dtype(Int)), last, dim
        )

    def _bisect_floats(
        self, rows: WgpuArray, values: WgpuArray, steps: int, right: bool
    ) -> WgpuArray:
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
        self, rows: WgpuArray, values: WgpuArray, steps: int, right: bool
    ) -> WgpuArray:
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
