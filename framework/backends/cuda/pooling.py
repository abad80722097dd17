"""The cuda kernels for the pooling ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels import windows
from framework.backends.cuda.kernels.windows import Windows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.loops import Place, Read, Update, Write
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop(
    batch: Place, size: int, L: int, x: Read[float], indices: Read[int], out: Write[float]
) -> str:
    return """
    for (Integer i = Integer(0); i < L; ++i) {
        Integer indices_value = indices[batch * L + i];
        if (!(op::bit_and(indices_value >= Integer(0), indices_value < size))) return team.fail(1);
        out.set(batch * size + indices_value, x[batch * L + i]);
    }
    """


@loop_kernel(run=1)
def _unpool__loop_backward_part1(
    place: Place, place_2: Place, size: int, grad_out: Read[float], d_out: Write[float]
) -> str:
    return """
    d_out.set(place * size + place_2, grad_out[place * size + place_2]);
    """


@loop_kernel(
    errors=[(IndexError, "an index is out of range in out[indices[i]]")], repeats_checks=True
)
def _unpool__loop_backward_part2(
    batch: Place, size: int, L: int, indices: Read[int], x_grad: Write[float], d_out: Update[float]
) -> str:
    return """
    for (Integer i = L - Integer(1); i >= Integer(0); --i) {
        Integer indices_value = indices[batch * L + i];
        if (!(op::bit_and(indices_value >= Integer(0), indices_value < size))) return team.fail(1);
        Real d_out_value = d_out[batch * size + indices_value];
        d_out.set(batch * size + indices_value, Real(0.0));
        x_grad.set(batch * L + i, d_out_value);
    }
    """


@loop_kernel(
    errors=[(IndexError, "an index is out of range in out[indices[i]]")], repeats_checks=True
)
def _unpool__loop_second_part1(
    batch: Place,
    size: int,
    L: int,
    grad_x_grad: Read[float],
    indices: Read[int],
    d_d_out: Write[float],
) -> str:
    return """
    for (Integer i = Integer(0); i < L; ++i) {
        Integer indices_value = indices[batch * L + i];
        if (!(op::bit_and(indices_value >= Integer(0), indices_value < size))) return team.fail(1);
        d_d_out.set(batch * size + indices_value, Real(0.0));
        d_d_out.add(batch * size + indices_value, grad_x_grad[batch * L + i]);
    }
    """


@loop_kernel(run=1)
def _unpool__loop_second_part2(
    place: Place, place_2: Place, size: int, d_grad_out: Write[float], d_d_out: Read[float]
) -> str:
    return """
    d_grad_out.set(place * size + place_2, d_d_out[place * size + place_2]);
    """


class PoolingKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _max_pool(
        self,
        x: DeviceArray,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[DeviceArray, DeviceArray] | None:
        geometry = Windows(x.shape[-len(size) :], size, kernel_size, stride, padding, dilation)
        return windows.max_pool(x, geometry)

    def _max_pool_backward(
        self,
        slope: DeviceArray,
        places: DeviceArray,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> DeviceArray | None:
        geometry = Windows(
            shape, slope.shape[-len(shape) :], kernel_size, stride, padding, dilation
        )
        return windows.max_pool_backward(slope, places, geometry)

    def _unpool(self, x: DeviceArray, indices: DeviceArray, size: int) -> DeviceArray:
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
        self, wanted: Wanted, grad_out: DeviceArray, x: DeviceArray, indices: DeviceArray, size: int
    ) -> Gradients[DeviceArray]:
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
        grad_x_grad: DeviceArray | None,
        grad_out: DeviceArray,
        x: DeviceArray,
        indices: DeviceArray,
        size: int,
    ) -> Gradients[DeviceArray]:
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
