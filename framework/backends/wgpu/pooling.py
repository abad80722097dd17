"""The wgpu kernels for the pooling ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Update, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.wgpu.kernels import windows
from framework.backends.wgpu.kernels.windows import Windows
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend


@loop_kernel(slots=1, errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop(
    batch: Place, size: int, L: int, x: Read[float], indices: Read[int], out: Write[float]
) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < L; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        let indices_value = load_indices(batch * L + i);
        if fails(bitwise_and<bool>(ge<Integer>(indices_value, Integer(0)), lt<Integer>(indices_value, size))) { return 1u; }
        store_out(batch * size + indices_value, load_x(batch * L + i));
    }
    """


@loop_kernel()
def _unpool__loop_backward_part1(
    place: Place, place_2: Place, size: int, grad_out: Read[float], d_out: Write[float]
) -> str:
    return """
    store_d_out(place * size + place_2, load_grad_out(place * size + place_2));
    """


@loop_kernel(slots=1, errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_backward_part2(
    batch: Place, size: int, L: int, indices: Read[int], x_grad: Write[float], d_out: Update[float]
) -> str:
    return """
    for (var i = keep_int(1, L - 1); i >= Integer(0); i = keep_int(1, i - 1)) {
        if pauses(1) { return PAUSED; }
        let indices_value = load_indices(batch * L + i);
        if fails(bitwise_and<bool>(ge<Integer>(indices_value, Integer(0)), lt<Integer>(indices_value, size))) { return 1u; }
        let d_out_value = load_d_out(batch * size + indices_value);
        store_d_out(batch * size + indices_value, Real(0.0));
        store_x_grad(batch * L + i, d_out_value);
    }
    """


@loop_kernel(slots=1, errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_second_part1(
    batch: Place,
    size: int,
    L: int,
    grad_x_grad: Read[float],
    indices: Read[int],
    d_d_out: Write[float],
) -> str:
    return """
    for (var i = keep_int(1, Integer(0)); i < L; i = keep_int(1, i + 1)) {
        if pauses(1) { return PAUSED; }
        let indices_value = load_indices(batch * L + i);
        if fails(bitwise_and<bool>(ge<Integer>(indices_value, Integer(0)), lt<Integer>(indices_value, size))) { return 1u; }
        store_d_d_out(batch * size + indices_value, Real(0.0));
        add_d_d_out(batch * size + indices_value, load_grad_x_grad(batch * L + i));
    }
    """


@loop_kernel()
def _unpool__loop_second_part2(
    place: Place, place_2: Place, size: int, d_grad_out: Write[float], d_d_out: Read[float]
) -> str:
    return """
    store_d_grad_out(place * size + place_2, load_d_d_out(place * size + place_2));
    """


class PoolingKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _max_pool(
        self,
        x: WgpuArray,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[WgpuArray, WgpuArray] | None:
        geometry = Windows(x.shape[-len(size) :], size, kernel_size, stride, padding, dilation)
        return windows.max_pool(x, geometry)

    def _unpool(self, x: WgpuArray, indices: WgpuArray, size: int) -> WgpuArray:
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
        self, wanted: Wanted, grad_out: WgpuArray, x: WgpuArray, indices: WgpuArray, size: int
    ) -> Gradients[WgpuArray]:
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
        grad_x_grad: WgpuArray | None,
        grad_out: WgpuArray,
        x: WgpuArray,
        indices: WgpuArray,
        size: int,
    ) -> Gradients[WgpuArray]:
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
