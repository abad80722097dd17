"""The numba kernels for the pooling ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Update, Write
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.numba.loops import windows
from framework.backends.numba.runtime import pool
from framework.backends.numba.runtime.elementwise import contiguous, store_as
from framework.backends.numba.runtime.threads import parallel_for
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, Array


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop(
    real: Real,
    batch: Place,
    size: int,
    L: int,
    x: Read[float],
    indices: Read[int],
    out: Write[float],
) -> int:
    for i in range(L):
        indices_value = indices[batch * L + i]
        if not ((indices_value >= 0) & (indices_value < size)):
            return 1
        out[batch * size + indices_value] = x[batch * L + i]
    return 0


@loop_kernel(lanes=1)
def _unpool__loop_backward_part1(
    real: Real,
    place: Place,
    first_place: Place,
    lanes: Lanes,
    size: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> int:
    for lane in range(lanes):
        lanes_are_apart()
        place_2 = first_place + lane
        d_out[place * size + place_2] = grad_out[place * size + place_2]
    return 0


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_backward_part2(
    real: Real,
    batch: Place,
    size: int,
    L: int,
    indices: Read[int],
    x_grad: Write[float],
    d_out: Update[float],
) -> int:
    for i in range(L - 1, -1, -1):
        indices_value = indices[batch * L + i]
        if not ((indices_value >= 0) & (indices_value < size)):
            return 1
        d_out_value = d_out[batch * size + indices_value]
        d_out[batch * size + indices_value] = real(0)
        x_grad[batch * L + i] = d_out_value
    return 0


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_second_part1(
    real: Real,
    batch: Place,
    size: int,
    L: int,
    grad_x_grad: Read[float],
    indices: Read[int],
    d_d_out: Write[float],
) -> int:
    for i in range(L):
        indices_value = indices[batch * L + i]
        if not ((indices_value >= 0) & (indices_value < size)):
            return 1
        d_d_out[batch * size + indices_value] = real(0)
        d_d_out[batch * size + indices_value] += grad_x_grad[batch * L + i]
    return 0


@loop_kernel(lanes=1)
def _unpool__loop_second_part2(
    real: Real,
    place: Place,
    first_place: Place,
    lanes: Lanes,
    size: int,
    d_grad_out: Write[float],
    d_d_out: Read[float],
) -> int:
    for lane in range(lanes):
        lanes_are_apart()
        place_2 = first_place + lane
        d_grad_out[place * size + place_2] = d_d_out[place * size + place_2]
    return 0


class PoolingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _max_pool(
        self,
        x: Array,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[Array, Array] | None:
        leading, shape = x.shape[: -len(size)], x.shape[-len(size) :]
        planes = contiguous(x).reshape(math.prod(leading), math.prod(shape))
        runs = windows.runs_of(shape, size, kernel_size, stride, padding, dilation)
        values = pool.empty((len(planes), len(runs), size[-1]), planes.dtype)
        indices = pool.empty(values.shape, DTYPES["int64"])
        cost = math.prod(size) * math.prod(kernel_size)
        parallel_for(windows.maxima, len(planes), cost, planes, values, indices, runs, stride[-1])
        return store_as(values, x.dtype).reshape(leading + size), indices.reshape(leading + size)

    def _unpool(self, x: Array, indices: Array, size: int) -> Array:
        work = Loops("unpool", [x, indices], size=size)
        batch_shape = x.shape[:-1]
        items = math.prod(batch_shape)
        L = x.shape[-1]
        x = work.read(x, float, items, L)
        indices = work.read(indices, int, items, L)
        out = work.zeros(float, items, size)
        _unpool__loop.run(work, (items,), size, L, x, indices, out)
        return work.result(out, *batch_shape, size)

    def _unpool__backward(
        self, wanted: Wanted, grad_out: Array, x: Array, indices: Array, size: int
    ) -> Gradients[Array]:
        work = Loops("unpool", [grad_out, x, indices], size=size)
        batch_shape = x.shape[:-1]
        items = math.prod(batch_shape)
        L = x.shape[-1]
        grad_out = work.read(grad_out, float, items, size)
        indices = work.read(indices, int, items, L)
        x_grad = work.gradient(wanted[0], zeroed=False)
        d_out = work.empty(float, items, size)
        _unpool__loop_backward_part1.run(work, (items, size), size, grad_out, d_out)
        _unpool__loop_backward_part2.run(work, (items,), size, L, indices, x_grad, d_out)
        return work.gradients(x_grad)

    def _unpool__second(
        self,
        wanted: Wanted,
        grad_x_grad: Array | None,
        grad_out: Array,
        x: Array,
        indices: Array,
        size: int,
    ) -> Gradients[Array]:
        work = Loops("unpool", [grad_x_grad, grad_out, x, indices], size=size)
        batch_shape = x.shape[:-1]
        items = math.prod(batch_shape)
        L = x.shape[-1]
        grad_x_grad = work.read(grad_x_grad, float, items, L)
        indices = work.read(indices, int, items, L)
        d_grad_out = work.gradient(wanted[0], zeroed=False)
        d_x = work.gradient(wanted[1])
        d_d_out = work.zeros(float, items, size)
        _unpool__loop_second_part1.run(work, (items,), size, L, grad_x_grad, indices, d_d_out)
        _unpool__loop_second_part2.run(work, (items, size), size, d_grad_out, d_d_out)
        return work.gradients(d_grad_out, d_x)
