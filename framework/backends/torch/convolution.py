"""The torch kernels for the convolution ops."""

from __future__ import annotations

import math

import torch

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.torch.runtime import special, windows
from framework.backends.torch.runtime.kernel import allocating, is_ordinary, kernel
from framework.backends.torch.runtime.loops import Loops, loop_kernel
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend
from framework.trait.windows import tap_slices


@loop_kernel()
def _deformed_patches__loop(
    lanes: Lanes,
    sample: Place,
    n: Place,
    c: Place,
    k: Place,
    u: Place,
    v: Place,
    kernel_w: int,
    stride_h: int,
    stride_w: int,
    pad_h: int,
    pad_w: int,
    dilation_h: int,
    dilation_w: int,
    N: int,
    C: int,
    H: int,
    W: int,
    K: int,
    U: int,
    V: int,
    has_mask: bool,
    x: Read[float],
    offset: Read[float],
    mask: Read[float],
    out: Write[float],
) -> None:
    at_row = (
        lanes.real(u * stride_h - pad_h + special.floor_divide(k, kernel_w) * dilation_h)
        + offset[(((sample * N + n) * K + k) * lanes.integer(2) * U + u) * V + v]
    )
    at_column = (
        lanes.real(v * stride_w - pad_w + special.remainder(k, kernel_w) * dilation_w)
        + offset[
            ((((sample * N + n) * K + k) * lanes.integer(2) + lanes.integer(1)) * U + u) * V + v
        ]
    )
    result = lanes.cell(lanes.real(0))
    both = (lanes.real(-1) <= at_row) & (at_row < lanes.real(H))
    for _ in lanes.where(
        torch.bitwise_not(both & ((lanes.real(-1) <= at_column) & (at_column < lanes.real(W))))
    ):
        result_2 = torch.where(
            (at_row != at_row) | (at_column != at_column), lanes.real(math.nan), lanes.real(0.0)
        )
        result.set(result_2)
    for _ in lanes.otherwise():
        top = lanes.integer(torch.floor(at_row))
        left = lanes.integer(torch.floor(at_column))
        down = at_row - lanes.real(top)
        across = at_column - lanes.real(left)
        chosen = lanes.cell(lanes.real(0))
        both_2 = (lanes.integer(0) <= top) & (top < H)
        both_3 = (lanes.integer(0) <= left) & (left < W)
        for _ in lanes.where(both_2 & both_3):
            chosen.set(x[(((sample * N + n) * C + c) * H + top) * W + left])
        for _ in lanes.otherwise():
            chosen.set(lanes.real(0.0))
        j = left + lanes.integer(1)
        chosen_2 = lanes.cell(lanes.real(0))
        for _ in lanes.where(both_2 & ((lanes.integer(0) <= j) & (j < W))):
            chosen_2.set(x[(((sample * N + n) * C + c) * H + top) * W + j])
        for _ in lanes.otherwise():
            chosen_2.set(lanes.real(0.0))
        product_slope = lanes.real(1) - across
        upper = product_slope * chosen.value + across * chosen_2.value
        i = top + lanes.integer(1)
        chosen_3 = lanes.cell(lanes.real(0))
        for _ in lanes.where(((lanes.integer(0) <= i) & (i < H)) & both_3):
            chosen_3.set(x[(((sample * N + n) * C + c) * H + i) * W + left])
        for _ in lanes.otherwise():
            chosen_3.set(lanes.real(0.0))
        i_2 = i
        j_2 = j
        chosen_4 = lanes.cell(lanes.real(0))
        for _ in lanes.where(
            ((lanes.integer(0) <= i_2) & (i_2 < H)) & ((lanes.integer(0) <= j_2) & (j_2 < W))
        ):
            chosen_4.set(x[(((sample * N + n) * C + c) * H + i_2) * W + j_2])
        for _ in lanes.otherwise():
            chosen_4.set(lanes.real(0.0))
        lower = product_slope * chosen_3.value + across * chosen_4.value
        result_3 = (lanes.real(1) - down) * upper + down * lower
        result.set(result_3)
    result_now = result.value
    chosen_5 = lanes.cell(lanes.real(0))
    for _ in lanes.where(torch.bitwise_not(has_mask)):
        chosen_5.set(result_now)
    for _ in lanes.otherwise():
        chosen_6 = result_now * mask[(((sample * N + n) * K + k) * U + u) * V + v]
        chosen_5.set(chosen_6)
    out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v] = chosen_5.value


@loop_kernel()
def _deformed_patches__loop_backward(
    lanes: Lanes,
    sample: Place,
    n: Place,
    c: Place,
    k: Place,
    u: Place,
    v: Place,
    kernel_w: int,
    stride_h: int,
    stride_w: int,
    pad_h: int,
    pad_w: int,
    dilation_h: int,
    dilation_w: int,
    N: int,
    C: int,
    H: int,
    W: int,
    K: int,
    U: int,
    V: int,
    has_mask: bool,
    grad_out: Read[float],
    x: Read[float],
    offset: Read[float],
    mask: Read[float],
    x_grad: Write[float],
    offset_grad: Write[float],
    mask_grad: Write[float],
) -> None:
    at_row = (
        lanes.real(u * stride_h - pad_h + special.floor_divide(k, kernel_w) * dilation_h)
        + offset[(((sample * N + n) * K + k) * lanes.integer(2) * U + u) * V + v]
    )
    at_column = (
        lanes.real(v * stride_w - pad_w + special.remainder(k, kernel_w) * dilation_w)
        + offset[
            ((((sample * N + n) * K + k) * lanes.integer(2) + lanes.integer(1)) * U + u) * V + v
        ]
    )
    result = lanes.cell(lanes.real(0))
    both = (lanes.real(-1) <= at_row) & (at_row < lanes.real(H))
    is_not = torch.bitwise_not(both & ((lanes.real(-1) <= at_column) & (at_column < lanes.real(W))))
    for _ in lanes.where(is_not):
        result_2 = torch.where(
            (at_row != at_row) | (at_column != at_column), lanes.real(math.nan), lanes.real(0.0)
        )
        result.set(result_2)
    for _ in lanes.otherwise():
        top = lanes.integer(torch.floor(at_row))
        left = lanes.integer(torch.floor(at_column))
        down = at_row - lanes.real(top)
        across = at_column - lanes.real(left)
        chosen = lanes.cell(lanes.real(0))
        both_2 = (lanes.integer(0) <= top) & (top < H)
        both_3 = (lanes.integer(0) <= left) & (left < W)
        for _ in lanes.where(both_2 & both_3):
            chosen.set(x[(((sample * N + n) * C + c) * H + top) * W + left])
        for _ in lanes.otherwise():
            chosen.set(lanes.real(0.0))
        j = left + lanes.integer(1)
        chosen_2 = lanes.cell(lanes.real(0))
        for _ in lanes.where(both_2 & ((lanes.integer(0) <= j) & (j < W))):
            chosen_2.set(x[(((sample * N + n) * C + c) * H + top) * W + j])
        for _ in lanes.otherwise():
            chosen_2.set(lanes.real(0.0))
        product_slope = lanes.real(1) - across
        upper = product_slope * chosen.value + across * chosen_2.value
        i = top + lanes.integer(1)
        chosen_3 = lanes.cell(lanes.real(0))
        for _ in lanes.where(((lanes.integer(0) <= i) & (i < H)) & both_3):
            chosen_3.set(x[(((sample * N + n) * C + c) * H + i) * W + left])
        for _ in lanes.otherwise():
            chosen_3.set(lanes.real(0.0))
        i_2 = i
        j_2 = j
        chosen_4 = lanes.cell(lanes.real(0))
        for _ in lanes.where(
            ((lanes.integer(0) <= i_2) & (i_2 < H)) & ((lanes.integer(0) <= j_2) & (j_2 < W))
        ):
            chosen_4.set(x[(((sample * N + n) * C + c) * H + i_2) * W + j_2])
        for _ in lanes.otherwise():
            chosen_4.set(lanes.real(0.0))
        lower = product_slope * chosen_3.value + across * chosen_4.value
        result_3 = (lanes.real(1) - down) * upper + down * lower
        result.set(result_3)
    result_now = result.value
    d_at_row = lanes.cell(lanes.real(0))
    d_at_column = lanes.cell(lanes.real(0))
    d_result = lanes.cell(lanes.real(0))
    grad_out_value = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v]
    for _ in lanes.where(torch.bitwise_not(has_mask)):
        d_result.set(grad_out_value)
    for _ in lanes.otherwise():
        d_result_2 = grad_out_value * mask[(((sample * N + n) * K + k) * U + u) * V + v]
        d_result.set(d_result_2)
        d_mask_value = grad_out_value * result_now
        mask_grad.combine("add", (((sample * N + n) * K + k) * U + u) * V + v, d_mask_value)
    d_result_3 = d_result.value
    for _ in lanes.where(torch.bitwise_not(is_not)):
        top = lanes.integer(torch.floor(at_row))
        left = lanes.integer(torch.floor(at_column))
        down = at_row - lanes.real(top)
        across = at_column - lanes.real(left)
        chosen = lanes.cell(lanes.real(0))
        both_4 = (lanes.integer(0) <= top) & (top < H)
        both_5 = (lanes.integer(0) <= left) & (left < W)
        both_6 = both_4 & both_5
        for _ in lanes.where(both_6):
            chosen.set(x[(((sample * N + n) * C + c) * H + top) * W + left])
        for _ in lanes.otherwise():
            chosen.set(lanes.real(0.0))
        j = left + lanes.integer(1)
        chosen_2 = lanes.cell(lanes.real(0))
        both_7 = both_4 & ((lanes.integer(0) <= j) & (j < W))
        for _ in lanes.where(both_7):
            chosen_2.set(x[(((sample * N + n) * C + c) * H + top) * W + j])
        for _ in lanes.otherwise():
            chosen_2.set(lanes.real(0.0))
        product_slope_2 = lanes.real(1) - across
        upper = product_slope_2 * chosen.value + across * chosen_2.value
        i = top + lanes.integer(1)
        chosen_3 = lanes.cell(lanes.real(0))
        both_8 = ((lanes.integer(0) <= i) & (i < H)) & both_5
        for _ in lanes.where(both_8):
            chosen_3.set(x[(((sample * N + n) * C + c) * H + i) * W + left])
        for _ in lanes.otherwise():
            chosen_3.set(lanes.real(0.0))
        i_2 = i
        j_2 = j
        chosen_4 = lanes.cell(lanes.real(0))
        both_9 = ((lanes.integer(0) <= i_2) & (i_2 < H)) & ((lanes.integer(0) <= j_2) & (j_2 < W))
        for _ in lanes.where(both_9):
            chosen_4.set(x[(((sample * N + n) * C + c) * H + i_2) * W + j_2])
        for _ in lanes.otherwise():
            chosen_4.set(lanes.real(0.0))
        lower = product_slope_2 * chosen_3.value + across * chosen_4.value
        d_down = d_result_3 * (-upper + lower)
        d_upper = d_result_3 * (lanes.real(1) - down)
        d_lower = d_result_3 * down
        d_across = d_lower * (-chosen_3.value + chosen_4.value)
        d_chosen_3 = d_lower * product_slope_2
        d_chosen_4 = d_lower * across
        for _ in lanes.where(both_9):
            x_grad.combine("add", (((sample * N + n) * C + c) * H + i_2) * W + j_2, d_chosen_4)
        for _ in lanes.where(both_8):
            x_grad.combine("add", (((sample * N + n) * C + c) * H + i) * W + left, d_chosen_3)
        d_across_2 = d_across + d_upper * (-chosen.value + chosen_2.value)
        d_chosen = d_upper * product_slope_2
        d_chosen_2 = d_upper * across
        for _ in lanes.where(both_7):
            x_grad.combine("add", (((sample * N + n) * C + c) * H + top) * W + j, d_chosen_2)
        for _ in lanes.where(both_6):
            x_grad.combine("add", (((sample * N + n) * C + c) * H + top) * W + left, d_chosen)
        d_at_column.set(d_across_2)
        d_at_row.set(d_down)
    offset_grad.combine(
        "add",
        ((((sample * N + n) * K + k) * lanes.integer(2) + lanes.integer(1)) * U + u) * V + v,
        d_at_column.value,
    )
    offset_grad.combine(
        "add", (((sample * N + n) * K + k) * lanes.integer(2) * U + u) * V + v, d_at_row.value
    )


class ConvolutionKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _convolve(
        self,
        x: TorchTensor,
        weight: TorchTensor,
        size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
        bias: TorchTensor | None,
    ) -> TorchTensor | None:
        options = stride, padding, dilation
        if not (
            x.numel()
            and weight.numel()
            and windows.is_native(x.shape[2:], size, weight.shape[2:], *options)
        ):
            return None
        if any(padding) and not is_ordinary(weight):
            return None
        return torch.convolution(x, weight, bias, *options, False, [0] * len(size), groups)

    @kernel
    def _convolve_transposed(
        self,
        y: TorchTensor,
        weight: TorchTensor,
        shape: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> TorchTensor | None:
        options = stride, padding, dilation
        if not (
            y.numel()
            and weight.numel()
            and windows.is_native(shape, y.shape[2:], weight.shape[2:], *options)
        ):
            return None
        if not is_ordinary(weight):
            return None
        x = windows.shaped(y, (len(y), weight.shape[1] * groups, *shape))
        return windows.convolution_gradient(0, y, x, weight, *options, groups=groups)

    @kernel
    def _convolve_weight(
        self,
        x: TorchTensor,
        y: TorchTensor,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> TorchTensor | None:
        options = stride, padding, dilation
        if not (
            x.numel()
            and y.numel()
            and windows.is_native(x.shape[2:], y.shape[2:], kernel_size, *options)
        ):
            return None
        if any(padding) and not is_ordinary(y):
            return None
        weight = windows.shaped(y, (y.shape[1], x.shape[1] // groups, *kernel_size))
        return windows.convolution_gradient(1, y, x, weight, *options, groups=groups)

    def _deformed_patches(
        self,
        x: TorchTensor,
        offset: TorchTensor,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: TorchTensor | None,
    ) -> TorchTensor:
        work = Loops(
            "deformed_patches",
            [x, offset, mask],
            kernel_w=kernel_w,
            stride_h=stride_h,
            stride_w=stride_w,
            pad_h=pad_h,
            pad_w=pad_w,
            dilation_h=dilation_h,
            dilation_w=dilation_w,
        )
        vmap_shape = x.shape[:-4]
        samples = math.prod(vmap_shape)
        N = x.shape[-4]
        C = x.shape[-3]
        H = x.shape[-2]
        W = x.shape[-1]
        K = offset.shape[-4]
        U = offset.shape[-2]
        V = offset.shape[-1]
        has_mask = mask is not None
        x = work.read(x, float, samples, N, C, H, W)
        offset = work.read(offset, float, samples, N, K, 2, U, V)
        mask = work.read(mask, float, samples, N, K, U, V)
        out = work.empty(float, samples, N, C, K, U, V)
        _deformed_patches__loop.run(
            work,
            (samples, N, C, K, U, V),
            kernel_w,
            stride_h,
            stride_w,
            pad_h,
            pad_w,
            dilation_h,
            dilation_w,
            N,
            C,
            H,
            W,
            K,
            U,
            V,
            has_mask,
            x,
            offset,
            mask,
            out,
        )
        return work.result(out, *vmap_shape, N, C, K, U, V)

    def _deformed_patches__backward(
        self,
        wanted: Wanted,
        grad_out: TorchTensor,
        x: TorchTensor,
        offset: TorchTensor,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: TorchTensor | None,
    ) -> Gradients[TorchTensor]:
        work = Loops(
            "deformed_patches",
            [grad_out, x, offset, mask],
            kernel_w=kernel_w,
            stride_h=stride_h,
            stride_w=stride_w,
            pad_h=pad_h,
            pad_w=pad_w,
            dilation_h=dilation_h,
            dilation_w=dilation_w,
        )
        vmap_shape = x.shape[:-4]
        samples = math.prod(vmap_shape)
        N = x.shape[-4]
        C = x.shape[-3]
        H = x.shape[-2]
        W = x.shape[-1]
        K = offset.shape[-4]
        U = offset.shape[-2]
        V = offset.shape[-1]
        has_mask = mask is not None
        grad_out = work.read(grad_out, float, samples, N, C, K, U, V)
        x = work.read(x, float, samples, N, C, H, W)
        offset = work.read(offset, float, samples, N, K, 2, U, V)
        mask = work.read(mask, float, samples, N, K, U, V)
        x_grad = work.gradient(wanted[0])
        offset_grad = work.gradient(wanted[1])
        mask_grad = work.gradient(wanted[2])
        _deformed_patches__loop_backward.run(
            work,
            (samples, N, C, K, U, V),
            kernel_w,
            stride_h,
            stride_w,
            pad_h,
            pad_w,
            dilation_h,
            dilation_w,
            N,
            C,
            H,
            W,
            K,
            U,
            V,
            has_mask,
            grad_out,
            x,
            offset,
            mask,
            x_grad,
            offset_grad,
            mask_grad,
        )
        return work.gradients(x_grad, offset_grad, mask_grad)

    @kernel
    def _fold_patches(
        self,
        patches: TorchTensor,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> TorchTensor:
        x = patches.new_zeros((patches.shape[2], len(patches), *shape))
        taps = tap_slices(shape, patches.shape[3:], kernel_size, stride, padding, dilation)
        for tap, (present, places) in zip(patches.unbind(1), taps, strict=True):
            x.transpose(0, 1)[places].add_(tap[present])
        return x

    @allocating
    def _patches(
        self,
        x: TorchTensor,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> TorchTensor:
        patches = x.new_zeros((x.shape[1], math.prod(kernel_size), len(x), *size))
        taps = tap_slices(x.shape[2:], size, kernel_size, stride, padding, dilation)
        for tap, (present, places) in zip(patches.unbind(1), taps, strict=True):
            tap[present] = x.transpose(0, 1)[places]
        return patches
