"""The numpy kernels for the convolution ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.array_loops import Lanes, Place, Read, Write
from framework.backends.numpy.runtime import special
from framework.backends.numpy.runtime.kernel import kernel
from framework.backends.numpy.runtime.loops import Loops, loop_kernel
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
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
        np.asarray(u * stride_h - pad_h + np.floor_divide(k, kernel_w) * dilation_h, lanes.real)
        + offset[(((sample * N + n) * K + k) * 2 * U + u) * V + v]
    )
    at_column = (
        np.asarray(v * stride_w - pad_w + np.remainder(k, kernel_w) * dilation_w, lanes.real)
        + offset[((((sample * N + n) * K + k) * 2 + 1) * U + u) * V + v]
    )
    result = lanes.cell(np.asarray(0, lanes.real))
    both = (-1 <= at_row) & (at_row < np.asarray(H, lanes.real))
    for _ in lanes.where(
        np.invert(both & ((-1 <= at_column) & (at_column < np.asarray(W, lanes.real))))
    ):
        result_2 = np.where(
            (at_row != at_row) | (at_column != at_column), np.asarray(math.nan, lanes.real), 0.0
        )
        result.set(result_2)
    for _ in lanes.otherwise():
        top = special.to_int(np.floor(at_row), lanes.integer)
        left = special.to_int(np.floor(at_column), lanes.integer)
        down = at_row - np.asarray(top, lanes.real)
        across = at_column - np.asarray(left, lanes.real)
        chosen = lanes.cell(np.asarray(0, lanes.real))
        both_2 = (0 <= top) & (top < H)
        both_3 = (0 <= left) & (left < W)
        for _ in lanes.where(both_2 & both_3):
            chosen.set(x[(((sample * N + n) * C + c) * H + top) * W + left])
        for _ in lanes.otherwise():
            chosen.set(np.asarray(0.0, lanes.real))
        j = left + 1
        chosen_2 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(both_2 & ((0 <= j) & (j < W))):
            chosen_2.set(x[(((sample * N + n) * C + c) * H + top) * W + j])
        for _ in lanes.otherwise():
            chosen_2.set(np.asarray(0.0, lanes.real))
        product_slope = 1 - across
        upper = product_slope * chosen.value + across * chosen_2.value
        i = top + 1
        chosen_3 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(((0 <= i) & (i < H)) & both_3):
            chosen_3.set(x[(((sample * N + n) * C + c) * H + i) * W + left])
        for _ in lanes.otherwise():
            chosen_3.set(np.asarray(0.0, lanes.real))
        i_2 = i
        j_2 = j
        chosen_4 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(((0 <= i_2) & (i_2 < H)) & ((0 <= j_2) & (j_2 < W))):
            chosen_4.set(x[(((sample * N + n) * C + c) * H + i_2) * W + j_2])
        for _ in lanes.otherwise():
            chosen_4.set(np.asarray(0.0, lanes.real))
        lower = product_slope * chosen_3.value + across * chosen_4.value
        result_3 = (1 - down) * upper + down * lower
        result.set(result_3)
    result_now = result.value
    chosen_5 = lanes.cell(np.asarray(0, lanes.real))
    for _ in lanes.where(np.invert(has_mask)):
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
        np.asarray(u * stride_h - pad_h + np.floor_divide(k, kernel_w) * dilation_h, lanes.real)
        + offset[(((sample * N + n) * K + k) * 2 * U + u) * V + v]
    )
    at_column = (
        np.asarray(v * stride_w - pad_w + np.remainder(k, kernel_w) * dilation_w, lanes.real)
        + offset[((((sample * N + n) * K + k) * 2 + 1) * U + u) * V + v]
    )
    result = lanes.cell(np.asarray(0, lanes.real))
    both = (-1 <= at_row) & (at_row < np.asarray(H, lanes.real))
    is_not = np.invert(both & ((-1 <= at_column) & (at_column < np.asarray(W, lanes.real))))
    for _ in lanes.where(is_not):
        result_2 = np.where(
            (at_row != at_row) | (at_column != at_column), np.asarray(math.nan, lanes.real), 0.0
        )
        result.set(result_2)
    for _ in lanes.otherwise():
        top = special.to_int(np.floor(at_row), lanes.integer)
        left = special.to_int(np.floor(at_column), lanes.integer)
        down = at_row - np.asarray(top, lanes.real)
        across = at_column - np.asarray(left, lanes.real)
        chosen = lanes.cell(np.asarray(0, lanes.real))
        both_2 = (0 <= top) & (top < H)
        both_3 = (0 <= left) & (left < W)
        for _ in lanes.where(both_2 & both_3):
            chosen.set(x[(((sample * N + n) * C + c) * H + top) * W + left])
        for _ in lanes.otherwise():
            chosen.set(np.asarray(0.0, lanes.real))
        j = left + 1
        chosen_2 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(both_2 & ((0 <= j) & (j < W))):
            chosen_2.set(x[(((sample * N + n) * C + c) * H + top) * W + j])
        for _ in lanes.otherwise():
            chosen_2.set(np.asarray(0.0, lanes.real))
        product_slope = 1 - across
        upper = product_slope * chosen.value + across * chosen_2.value
        i = top + 1
        chosen_3 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(((0 <= i) & (i < H)) & both_3):
            chosen_3.set(x[(((sample * N + n) * C + c) * H + i) * W + left])
        for _ in lanes.otherwise():
            chosen_3.set(np.asarray(0.0, lanes.real))
        i_2 = i
        j_2 = j
        chosen_4 = lanes.cell(np.asarray(0, lanes.real))
        for _ in lanes.where(((0 <= i_2) & (i_2 < H)) & ((0 <= j_2) & (j_2 < W))):
            chosen_4.set(x[(((sample * N + n) * C + c) * H + i_2) * W + j_2])
        for _ in lanes.otherwise():
            chosen_4.set(np.asarray(0.0, lanes.real))
        lower = product_slope * chosen_3.value + across * chosen_4.value
        result_3 = (1 - down) * upper + down * lower
        result.set(result_3)
    result_now = result.value
    d_at_row = lanes.cell(np.asarray(0, lanes.real))
    d_at_column = lanes.cell(np.asarray(0, lanes.real))
    d_result = lanes.cell(np.asarray(0, lanes.real))
    grad_out_value = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v]
    for _ in lanes.where(np.invert(has_mask)):
        d_result.set(grad_out_value)
    for _ in lanes.otherwise():
        d_result_2 = grad_out_value * mask[(((sample * N + n) * K + k) * U + u) * V + v]
        d_result.set(d_result_2)
        d_mask_value = grad_out_value * result_now
        mask_grad.combine("add", (((sample * N + n) * K + k) * U + u) * V + v, d_mask_value)
    d_result_3 = d_result.value
    for _ in lanes.where(np.invert(is_not)):
        top = special.to_int(np.floor(at_row), lanes.integer)
        left = special.to_int(np.floor(at_column), lanes.integer)
        down = at_row - np.asarray(top, lanes.real)
        across = at_column - np.asarray(left, lanes.real)
        chosen = lanes.cell(np.asarray(0, lanes.real))
        both_4 = (0 <= top) & (top < H)
        both_5 = (0 <= left) & (left < W)
        both_6 = both_4 & both_5
        for _ in lanes.where(both_6):
            chosen.set(x[(((sample * N + n) * C + c) * H + top) * W + left])
        for _ in lanes.otherwise():
            chosen.set(np.asarray(0.0, lanes.real))
        j = left + 1
        chosen_2 = lanes.cell(np.asarray(0, lanes.real))
        both_7 = both_4 & ((0 <= j) & (j < W))
        for _ in lanes.where(both_7):
            chosen_2.set(x[(((sample * N + n) * C + c) * H + top) * W + j])
        for _ in lanes.otherwise():
            chosen_2.set(np.asarray(0.0, lanes.real))
        product_slope_2 = 1 - across
        upper = product_slope_2 * chosen.value + across * chosen_2.value
        i = top + 1
        chosen_3 = lanes.cell(np.asarray(0, lanes.real))
        both_8 = ((0 <= i) & (i < H)) & both_5
        for _ in lanes.where(both_8):
            chosen_3.set(x[(((sample * N + n) * C + c) * H + i) * W + left])
        for _ in lanes.otherwise():
            chosen_3.set(np.asarray(0.0, lanes.real))
        i_2 = i
        j_2 = j
        chosen_4 = lanes.cell(np.asarray(0, lanes.real))
        both_9 = ((0 <= i_2) & (i_2 < H)) & ((0 <= j_2) & (j_2 < W))
        for _ in lanes.where(both_9):
            chosen_4.set(x[(((sample * N + n) * C + c) * H + i_2) * W + j_2])
        for _ in lanes.otherwise():
            chosen_4.set(np.asarray(0.0, lanes.real))
        lower = product_slope_2 * chosen_3.value + across * chosen_4.value
        d_down = d_result_3 * (-upper + lower)
        d_upper = d_result_3 * (1 - down)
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
        "add", ((((sample * N + n) * K + k) * 2 + 1) * U + u) * V + v, d_at_column.value
    )
    offset_grad.combine("add", (((sample * N + n) * K + k) * 2 * U + u) * V + v, d_at_row.value)


class ConvolutionKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _deformed_patches(
        self,
        x: Array,
        offset: Array,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: Array | None,
    ) -> Array:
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
        grad_out: Array,
        x: Array,
        offset: Array,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: Array | None,
    ) -> Gradients[Array]:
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
        patches: Array,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        x = np.zeros((patches.shape[2], len(patches), *shape), patches.dtype)
        taps = tap_slices(shape, patches.shape[3:], kernel_size, stride, padding, dilation)
        for tap, (windows, places) in enumerate(taps):
            x[places] += patches[:, tap][windows].swapaxes(0, 1)
        return x

    def _patches(
        self,
        x: Array,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        patches = np.zeros((x.shape[1], math.prod(kernel_size), len(x), *size), x.dtype)
        taps = tap_slices(x.shape[2:], size, kernel_size, stride, padding, dilation)
        for tap, (windows, places) in enumerate(taps):
            patches[:, tap][windows] = x[places].swapaxes(0, 1)
        return patches
