"""The numba kernels for the convolution ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.loops import Place, Read, Write
from framework.backends.numba import vmath
from framework.backends.numba.grids.intrinsics import lane_row
from framework.backends.numba.grids.kernels import Lanes, Loops, Real, loop_kernel
from framework.backends.numba.grids.vectorising import lanes_are_apart
from framework.backends.numba.loops import convolution, direct, windows
from framework.backends.numba.runtime.elementwise import contiguous, store_as
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.windows import Windows


@loop_kernel(lanes=5)
def _deformed_patches__loop(
    real: Real,
    sample: Place,
    n: Place,
    c: Place,
    k: Place,
    u: Place,
    first_v: Place,
    lanes: Lanes,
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
) -> int:
    at_row_row = lane_row(real)
    at_column_row = lane_row(real)
    both_row = lane_row(np.uint8)
    for lane in range(lanes):
        lanes_are_apart()
        v = first_v + lane
        at_row = (
            real(u * stride_h - pad_h + vmath.floor_divide(k, kernel_w) * dilation_h)
            + offset[(((sample * N + n) * K + k) * 2 * U + u) * V + v]
        )
        at_column = (
            real(v * stride_w - pad_w + vmath.remainder(k, kernel_w) * dilation_w)
            + offset[((((sample * N + n) * K + k) * 2 + 1) * U + u) * V + v]
        )
        both = (real(-1) <= at_row) & (at_row < real(H))
        at_row_row[lane] = at_row
        at_column_row[lane] = at_column
        both_row[lane] = both
    for lane in range(lanes):
        lanes_are_apart()
        result = real(0)
        chosen = real(0)
        v = first_v + lane
        at_row = at_row_row[lane]
        at_column = at_column_row[lane]
        if vmath.invert((both_row[lane] != 0) & ((real(-1) <= at_column) & (at_column < real(W)))):
            result_2 = vmath.where(
                (at_row != at_row) | (at_column != at_column), real(math.nan), real(0.0)
            )
            result = result_2
        else:
            top = vmath.to_int(vmath.floor(at_row), vmath.int64)
            left = vmath.to_int(vmath.floor(at_column), vmath.int64)
            down = at_row - real(top)
            across = at_column - real(left)
            chosen_2 = real(0)
            both_2 = (0 <= top) & (top < H)
            both_3 = (0 <= left) & (left < W)
            if both_2 & both_3:
                chosen_2 = x[(((sample * N + n) * C + c) * H + top) * W + left]
            else:
                chosen_2 = real(0.0)
            j = left + 1
            chosen_3 = real(0)
            if both_2 & ((0 <= j) & (j < W)):
                chosen_3 = x[(((sample * N + n) * C + c) * H + top) * W + j]
            else:
                chosen_3 = real(0.0)
            product_slope = real(1) - across
            upper = product_slope * chosen_2 + across * chosen_3
            i = top + 1
            chosen_4 = real(0)
            if ((0 <= i) & (i < H)) & both_3:
                chosen_4 = x[(((sample * N + n) * C + c) * H + i) * W + left]
            else:
                chosen_4 = real(0.0)
            i_2 = i
            j_2 = j
            chosen_5 = real(0)
            if ((0 <= i_2) & (i_2 < H)) & ((0 <= j_2) & (j_2 < W)):
                chosen_5 = x[(((sample * N + n) * C + c) * H + i_2) * W + j_2]
            else:
                chosen_5 = real(0.0)
            lower = product_slope * chosen_4 + across * chosen_5
            result_3 = (real(1) - down) * upper + down * lower
            result = result_3
        result_now = result
        if vmath.invert(has_mask):
            chosen = result_now
        else:
            chosen_6 = result_now * mask[(((sample * N + n) * K + k) * U + u) * V + v]
            chosen = chosen_6
        out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v] = chosen
    return 0


@loop_kernel(lanes=5, sums={"mask_grad": (2,), "offset_grad": (2,), "x_grad": (3, 4, 5)})
def _deformed_patches__loop_backward(
    real: Real,
    sample: Place,
    n: Place,
    c: Place,
    k: Place,
    u: Place,
    first_v: Place,
    lanes: Lanes,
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
) -> int:
    result = lane_row(real)
    d_at_row = lane_row(real)
    d_at_column = lane_row(real)
    d_result = lane_row(real)
    at_row_row = lane_row(real)
    at_column_row = lane_row(real)
    is_not_row = lane_row(np.uint8)
    for lane in range(lanes):
        lanes_are_apart()
        v = first_v + lane
        at_row = (
            real(u * stride_h - pad_h + vmath.floor_divide(k, kernel_w) * dilation_h)
            + offset[(((sample * N + n) * K + k) * 2 * U + u) * V + v]
        )
        at_column = (
            real(v * stride_w - pad_w + vmath.remainder(k, kernel_w) * dilation_w)
            + offset[((((sample * N + n) * K + k) * 2 + 1) * U + u) * V + v]
        )
        both = (real(-1) <= at_row) & (at_row < real(H))
        is_not = vmath.invert(both & ((real(-1) <= at_column) & (at_column < real(W))))
        at_row_row[lane] = at_row
        at_column_row[lane] = at_column
        is_not_row[lane] = is_not
    for lane in range(lanes):
        lanes_are_apart()
        at_row = at_row_row[lane]
        at_column = at_column_row[lane]
        if is_not_row[lane] != 0:
            result_2 = vmath.where(
                (at_row != at_row) | (at_column != at_column), real(math.nan), real(0.0)
            )
            result[lane] = result_2
        else:
            top = vmath.to_int(vmath.floor(at_row), vmath.int64)
            left = vmath.to_int(vmath.floor(at_column), vmath.int64)
            down = at_row - real(top)
            across = at_column - real(left)
            chosen = real(0)
            both_2 = (0 <= top) & (top < H)
            both_3 = (0 <= left) & (left < W)
            if both_2 & both_3:
                chosen = x[(((sample * N + n) * C + c) * H + top) * W + left]
            else:
                chosen = real(0.0)
            j = left + 1
            chosen_2 = real(0)
            if both_2 & ((0 <= j) & (j < W)):
                chosen_2 = x[(((sample * N + n) * C + c) * H + top) * W + j]
            else:
                chosen_2 = real(0.0)
            product_slope = real(1) - across
            upper = product_slope * chosen + across * chosen_2
            i = top + 1
            chosen_3 = real(0)
            if ((0 <= i) & (i < H)) & both_3:
                chosen_3 = x[(((sample * N + n) * C + c) * H + i) * W + left]
            else:
                chosen_3 = real(0.0)
            i_2 = i
            j_2 = j
            chosen_4 = real(0)
            if ((0 <= i_2) & (i_2 < H)) & ((0 <= j_2) & (j_2 < W)):
                chosen_4 = x[(((sample * N + n) * C + c) * H + i_2) * W + j_2]
            else:
                chosen_4 = real(0.0)
            lower = product_slope * chosen_3 + across * chosen_4
            result_3 = (real(1) - down) * upper + down * lower
            result[lane] = result_3
        d_at_row[lane] = real(0)
        d_at_column[lane] = real(0)
    if vmath.invert(has_mask):
        for lane in range(lanes):
            lanes_are_apart()
            v = first_v + lane
            d_result[lane] = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v]
    else:
        for lane in range(lanes):
            lanes_are_apart()
            v = first_v + lane
            grad_out_value = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v]
            d_result_2 = grad_out_value * mask[(((sample * N + n) * K + k) * U + u) * V + v]
            d_result[lane] = d_result_2
            d_mask_value = grad_out_value * result[lane]
            mask_grad[(((sample * N + n) * K + k) * U + u) * V + v] += d_mask_value
    for lane in range(lanes):
        v = first_v + lane
        at_row = at_row_row[lane]
        at_column = at_column_row[lane]
        d_result_3 = d_result[lane]
        if vmath.invert(is_not_row[lane] != 0):
            top = vmath.to_int(vmath.floor(at_row), vmath.int64)
            left = vmath.to_int(vmath.floor(at_column), vmath.int64)
            down = at_row - real(top)
            across = at_column - real(left)
            chosen = real(0)
            both_4 = (0 <= top) & (top < H)
            both_5 = (0 <= left) & (left < W)
            both_6 = both_4 & both_5
            if both_6:
                chosen = x[(((sample * N + n) * C + c) * H + top) * W + left]
            else:
                chosen = real(0.0)
            j = left + 1
            chosen_2 = real(0)
            both_7 = both_4 & ((0 <= j) & (j < W))
            if both_7:
                chosen_2 = x[(((sample * N + n) * C + c) * H + top) * W + j]
            else:
                chosen_2 = real(0.0)
            product_slope_2 = real(1) - across
            upper = product_slope_2 * chosen + across * chosen_2
            i = top + 1
            chosen_3 = real(0)
            both_8 = ((0 <= i) & (i < H)) & both_5
            if both_8:
                chosen_3 = x[(((sample * N + n) * C + c) * H + i) * W + left]
            else:
                chosen_3 = real(0.0)
            i_2 = i
            j_2 = j
            chosen_4 = real(0)
            both_9 = ((0 <= i_2) & (i_2 < H)) & ((0 <= j_2) & (j_2 < W))
            if both_9:
                chosen_4 = x[(((sample * N + n) * C + c) * H + i_2) * W + j_2]
            else:
                chosen_4 = real(0.0)
            lower = product_slope_2 * chosen_3 + across * chosen_4
            d_down = d_result_3 * (-upper + lower)
            d_upper = d_result_3 * (real(1) - down)
            d_lower = d_result_3 * down
            d_across = d_lower * (-chosen_3 + chosen_4)
            d_chosen_3 = d_lower * product_slope_2
            d_chosen_4 = d_lower * across
            if both_9:
                x_grad[(((sample * N + n) * C + c) * H + i_2) * W + j_2] += d_chosen_4
            if both_8:
                x_grad[(((sample * N + n) * C + c) * H + i) * W + left] += d_chosen_3
            d_across_2 = d_across + d_upper * (-chosen + chosen_2)
            d_chosen = d_upper * product_slope_2
            d_chosen_2 = d_upper * across
            if both_7:
                x_grad[(((sample * N + n) * C + c) * H + top) * W + j] += d_chosen_2
            if both_6:
                x_grad[(((sample * N + n) * C + c) * H + top) * W + left] += d_chosen
            d_at_column[lane] = d_across_2
            d_at_row[lane] = d_down
        offset_grad[((((sample * N + n) * K + k) * 2 + 1) * U + u) * V + v] += d_at_column[lane]
        offset_grad[(((sample * N + n) * K + k) * 2 * U + u) * V + v] += d_at_row[lane]
    return 0


class ConvolutionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _convolve(
        self,
        x: Array,
        weight: Array,
        size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
        bias: Array | None,
    ) -> Array | None:
        where = Windows(size, weight.shape[2:], stride, padding, dilation)
        if 0 in x.shape + weight.shape + size or not direct.suits(where, x.shape[2:]):
            return None
        return store_as(convolution.forward(x, weight, bias, where, groups), x.dtype)

    def _convolve_transposed(
        self,
        y: Array,
        weight: Array,
        shape: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> Array | None:
        if 0 in y.shape + weight.shape + shape:
            return None
        where = Windows(y.shape[2:], weight.shape[2:], stride, padding, dilation)
        return store_as(convolution.transposed(y, weight, shape, where, groups), y.dtype)

    def _convolve_weight(
        self,
        x: Array,
        y: Array,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> Array | None:
        where = Windows(y.shape[2:], kernel_size, stride, padding, dilation)
        if 0 in x.shape + y.shape or not direct.suits(where, x.shape[2:]):
            return None
        return store_as(direct.weight_gradient(x, y, where, groups), x.dtype)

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

    def _fold_patches(
        self,
        patches: Array,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        channels, taps, batch, *size = patches.shape
        runs = windows.runs_of(shape, tuple(size), kernel_size, stride, padding, dilation)
        rows = contiguous(patches).reshape(channels, taps, batch, len(runs), size[-1])
        x = np.zeros((batch, channels, *shape), rows.dtype)
        windows.by_plane(windows.fold, windows.planes_of(x), rows, runs, stride[-1])
        return store_as(x, patches.dtype)

    def _patches(
        self,
        x: Array,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Array:
        planes = windows.planes_of(x)
        runs = windows.runs_of(x.shape[2:], size, kernel_size, stride, padding, dilation)
        patches = np.empty((x.shape[1], runs.shape[1], len(x), len(runs), size[-1]), planes.dtype)
        windows.by_plane(windows.unfold, planes, patches, runs, stride[-1])
        return store_as(patches, x.dtype).reshape(*patches.shape[:3], *size)
