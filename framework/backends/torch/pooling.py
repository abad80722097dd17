"""The torch kernels for the pooling ops."""

from __future__ import annotations

import math

import torch

from framework.backends.array_loops import Lanes, Place, Read, Update, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.torch.runtime.kernel import kernel
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.backends.torch.runtime.windows import is_native
from framework.trait.backend import Backend


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop(
    lanes: Lanes,
    batch: Place,
    size: int,
    L: int,
    x: Read[float],
    indices: Read[int],
    out: Write[float],
) -> None:
    for i in lanes.along(lanes.integer(0), L):
        indices_value = indices[batch * L + i]
        lanes.require((indices_value >= lanes.integer(0)) & (indices_value < size), 1)
        out[batch * size + indices_value] = x[batch * L + i]


@loop_kernel()
def _unpool__loop_backward_part1(
    lanes: Lanes,
    place: Place,
    place_2: Place,
    size: int,
    grad_out: Read[float],
    d_out: Write[float],
) -> None:
    d_out[place * size + place_2] = grad_out[place * size + place_2]


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_backward_part2(
    lanes: Lanes,
    batch: Place,
    size: int,
    L: int,
    indices: Read[int],
    x_grad: Write[float],
    d_out: Update[float],
) -> None:
    for i in lanes.along(lanes.integer(0), L, descending=True):
        indices_value = indices[batch * L + i]
        lanes.require((indices_value >= lanes.integer(0)) & (indices_value < size), 1)
        d_out_value = d_out[batch * size + indices_value]
        d_out[batch * size + indices_value] = lanes.real(0)
        x_grad[batch * L + i] = d_out_value


@loop_kernel(errors=[(IndexError, "an index is out of range in out[indices[i]]")])
def _unpool__loop_second_part1(
    lanes: Lanes,
    batch: Place,
    size: int,
    L: int,
    grad_x_grad: Read[float],
    indices: Read[int],
    d_d_out: Write[float],
) -> None:
    for i in lanes.along(lanes.integer(0), L):
        indices_value = indices[batch * L + i]
        lanes.require((indices_value >= lanes.integer(0)) & (indices_value < size), 1)
        d_d_out[batch * size + indices_value] = lanes.real(0)
        d_d_out.combine("add", batch * size + indices_value, grad_x_grad[batch * L + i])


@loop_kernel()
def _unpool__loop_second_part2(
    lanes: Lanes,
    place: Place,
    place_2: Place,
    size: int,
    d_grad_out: Write[float],
    d_d_out: Read[float],
) -> None:
    d_grad_out[place * size + place_2] = d_d_out[place * size + place_2]


class PoolingKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _max_pool(
        self,
        x: TorchTensor,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> tuple[TorchTensor, TorchTensor] | None:
        rank = len(size)
        leading, shape = x.shape[:-rank], x.shape[-rank:]
        if not (
            x.is_floating_point()
            and x.numel()
            and is_native(shape, size, kernel_size, stride, padding, dilation)
            and all(2 * before <= width for before, width in zip(padding, kernel_size, strict=True))
        ):
            return None
        pool = getattr(torch.nn.functional, f"max_pool{rank}d_with_indices")
        values, places = pool(x.reshape(1, -1, *shape), kernel_size, stride, padding, dilation)
        return values.reshape(*leading, *size), places.reshape(*leading, *size)

    def _unpool(self, x: TorchTensor, indices: TorchTensor, size: int) -> TorchTensor:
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
        self, wanted: Wanted, grad_out: TorchTensor, x: TorchTensor, indices: TorchTensor, size: int
    ) -> Gradients[TorchTensor]:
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
        grad_x_grad: TorchTensor | None,
        grad_out: TorchTensor,
        x: TorchTensor,
        indices: TorchTensor,
        size: int,
    ) -> Gradients[TorchTensor]:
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
