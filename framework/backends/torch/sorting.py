"""The torch kernels for the sorting ops."""

from __future__ import annotations

import math

import torch

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.torch.runtime.kernel import allocating
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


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
    found = lanes.cell(lanes.integer(0))
    for bit in lanes.along(lanes.integer(0), steps, descending=True):
        found_now = found.value
        further = found_now + (lanes.integer(1) << bit)
        rows_value = rows[
            (sample * R + r) * N
            + torch.minimum(
                torch.maximum(further - lanes.integer(1), lanes.integer(0)), N - lanes.integer(1)
            )
        ]
        is_at_most = rows_value <= values_value
        chosen = torch.where(is_at_most, is_at_most, values_value != values_value)
        is_before = torch.where(
            right,
            chosen,
            torch.bitwise_not((rows_value >= values_value) | (rows_value != rows_value)),
        )
        chosen_2 = lanes.cell(lanes.integer(0))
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
    found = lanes.cell(lanes.integer(0))
    for bit in lanes.along(lanes.integer(0), steps, descending=True):
        found_now = found.value
        further = found_now + (lanes.integer(1) << bit)
        rows_value = rows[
            (sample * R + r) * N
            + torch.minimum(
                torch.maximum(further - lanes.integer(1), lanes.integer(0)), N - lanes.integer(1)
            )
        ]
        is_before = torch.where(right, rows_value <= values_value, rows_value < values_value)
        chosen = lanes.cell(lanes.integer(0))
        for _ in lanes.where(is_before & (further <= N)):
            chosen.set(further)
        for _ in lanes.otherwise():
            chosen.set(found_now)
        found.set(chosen.value)
    out[(sample * R + r) * M + m] = found.value


class SortingKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @allocating
    def _argsort(self, x: TorchTensor, dim: int, descending: bool, count: int) -> TorchTensor:
        keys = x.view(torch.uint8) if x.dtype is torch.bool else x
        order = torch.argsort(keys, dim=dim, descending=descending, stable=True)
        return order.narrow(dim, 0, count).contiguous()

    @allocating
    def _bisect(self, rows: TorchTensor, values: TorchTensor, right: bool) -> TorchTensor | None:
        rows, values = rows.contiguous(), values.contiguous()
        if not rows.is_floating_point():
            return torch.searchsorted(rows, values, right=right)
        # PyTorch's search is led astray by NaN, so it searches infinities in their place.
        numbers = (rows == rows).sum(1, keepdim=True)
        found = torch.searchsorted(rows.masked_fill(rows.isnan(), math.inf), values, right=right)
        return torch.where(
            values.isnan(), rows.shape[1] if right else numbers, found.minimum(numbers)
        )

    def _bisect_floats(
        self, rows: TorchTensor, values: TorchTensor, steps: int, right: bool
    ) -> TorchTensor:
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
        self, rows: TorchTensor, values: TorchTensor, steps: int, right: bool
    ) -> TorchTensor:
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
