"""The cuda kernels for the convolution ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels import windows
from framework.backends.cuda.kernels.convolution import convolve, convolve_transposed
from framework.backends.cuda.kernels.windows import Windows
from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.trait.backend import Backend


@loop_kernel(run=2)
def _deformed_patches__loop(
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
) -> str:
    return """
    Real at_row = Real(u * stride_h - pad_h + op::floor_divide(k, kernel_w) * dilation_h) + offset[(((sample * N + n) * K + k) * Integer(2) * U + u) * V + v];
    Real at_column = Real(v * stride_w - pad_w + op::remainder(k, kernel_w) * dilation_w) + offset[((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v];
    Real result = Real(0.0);
    bool both = op::bit_and(Real(-1.0) <= at_row, at_row < Real(H));
    if (op::bit_not(op::bit_and(both, op::bit_and(Real(-1.0) <= at_column, at_column < Real(W))))) {
        Real result_2 = op::where(op::bit_or(at_row != at_row, at_column != at_column), Real(op::nan()), Real(0.0));
        result = result_2;
    } else {
        Integer top = Integer(op::floor(at_row));
        Integer left = Integer(op::floor(at_column));
        Real down = at_row - Real(top);
        Real across = at_column - Real(left);
        Real chosen = Real(0.0);
        bool both_2 = op::bit_and(Integer(0) <= top, top < H);
        bool both_3 = op::bit_and(Integer(0) <= left, left < W);
        if (op::bit_and(both_2, both_3)) {
            chosen = x[(((sample * N + n) * C + c) * H + top) * W + left];
        } else {
            chosen = Real(0.0);
        }
        Integer j = left + Integer(1);
        Real chosen_2 = Real(0.0);
        if (op::bit_and(both_2, op::bit_and(Integer(0) <= j, j < W))) {
            chosen_2 = x[(((sample * N + n) * C + c) * H + top) * W + j];
        } else {
            chosen_2 = Real(0.0);
        }
        Real product_slope = Real(1.0) - across;
        Real upper = product_slope * chosen + across * chosen_2;
        Integer i = top + Integer(1);
        Real chosen_3 = Real(0.0);
        if (op::bit_and(op::bit_and(Integer(0) <= i, i < H), both_3)) {
            chosen_3 = x[(((sample * N + n) * C + c) * H + i) * W + left];
        } else {
            chosen_3 = Real(0.0);
        }
        Integer i_2 = i;
        Integer j_2 = j;
        Real chosen_4 = Real(0.0);
        if (op::bit_and(op::bit_and(Integer(0) <= i_2, i_2 < H), op::bit_and(Integer(0) <= j_2, j_2 < W))) {
            chosen_4 = x[(((sample * N + n) * C + c) * H + i_2) * W + j_2];
        } else {
            chosen_4 = Real(0.0);
        }
        Real lower = product_slope * chosen_3 + across * chosen_4;
        Real result_3 = (Real(1.0) - down) * upper + down * lower;
        result = result_3;
    }
    Real result_now = result;
    Real chosen_5 = Real(0.0);
    if (op::bit_not(has_mask)) {
        chosen_5 = result_now;
    } else {
        Real chosen_6 = result_now * mask[(((sample * N + n) * K + k) * U + u) * V + v];
        chosen_5 = chosen_6;
    }
    out.set(((((sample * N + n) * C + c) * K + k) * U + u) * V + v, chosen_5);
    """


@loop_kernel(run=2, sums={"x_grad": (3, 4, 5)}, channels={"x_grad": (2, -3, "grad_out", -4)})
def _deformed_patches__loop_backward_part1(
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
    offset: Read[float],
    mask: Read[float],
    x_grad: Write[float],
) -> str:
    return """
    Real at_row = Real(u * stride_h - pad_h + op::floor_divide(k, kernel_w) * dilation_h) + offset[(((sample * N + n) * K + k) * Integer(2) * U + u) * V + v];
    Real at_column = Real(v * stride_w - pad_w + op::remainder(k, kernel_w) * dilation_w) + offset[((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v];
    bool both = op::bit_and(Real(-1.0) <= at_row, at_row < Real(H));
    bool is_not = op::bit_not(op::bit_and(both, op::bit_and(Real(-1.0) <= at_column, at_column < Real(W))));
    Real d_result = Real(0.0);
    Real grad_out_value = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v];
    if (op::bit_not(has_mask)) {
        d_result = grad_out_value;
    } else {
        Real d_result_2 = grad_out_value * mask[(((sample * N + n) * K + k) * U + u) * V + v];
        d_result = d_result_2;
    }
    Real d_result_3 = d_result;
    if (op::bit_not(is_not)) {
        Integer top = Integer(op::floor(at_row));
        Integer left = Integer(op::floor(at_column));
        Real down = at_row - Real(top);
        Real across = at_column - Real(left);
        bool both_2 = op::bit_and(Integer(0) <= top, top < H);
        bool both_3 = op::bit_and(Integer(0) <= left, left < W);
        bool both_4 = op::bit_and(both_2, both_3);
        Integer j = left + Integer(1);
        bool both_5 = op::bit_and(both_2, op::bit_and(Integer(0) <= j, j < W));
        Real product_slope = Real(1.0) - across;
        Integer i = top + Integer(1);
        bool both_6 = op::bit_and(op::bit_and(Integer(0) <= i, i < H), both_3);
        Integer i_2 = i;
        Integer j_2 = j;
        bool both_7 = op::bit_and(op::bit_and(Integer(0) <= i_2, i_2 < H), op::bit_and(Integer(0) <= j_2, j_2 < W));
        Real d_upper = d_result_3 * (Real(1.0) - down);
        Real d_lower = d_result_3 * down;
        Real d_chosen_3 = d_lower * product_slope;
        Real d_chosen_4 = d_lower * across;
        if (both_7) {
            x_grad.add((((sample * N + n) * C + c) * H + i_2) * W + j_2, d_chosen_4);
        }
        if (both_6) {
            x_grad.add((((sample * N + n) * C + c) * H + i) * W + left, d_chosen_3);
        }
        Real d_chosen = d_upper * product_slope;
        Real d_chosen_2 = d_upper * across;
        if (both_5) {
            x_grad.add((((sample * N + n) * C + c) * H + top) * W + j, d_chosen_2);
        }
        if (both_4) {
            x_grad.add((((sample * N + n) * C + c) * H + top) * W + left, d_chosen);
        }
    }
    """


@loop_kernel(apart=True)
def _deformed_patches__loop_backward_part2(
    sample: Place,
    n: Place,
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
    mask_grad: Write[float],
) -> str:
    return """
    Real total = Real(0.0);
    total = team.split(total);
    if (!team.share(Integer(0), C, [&](Integer c) {
        Real at_row = Real(u * stride_h - pad_h + op::floor_divide(k, kernel_w) * dilation_h) + offset[(((sample * N + n) * K + k) * Integer(2) * U + u) * V + v];
        Real at_column = Real(v * stride_w - pad_w + op::remainder(k, kernel_w) * dilation_w) + offset[((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v];
        Real result = Real(0.0);
        bool both = op::bit_and(Real(-1.0) <= at_row, at_row < Real(H));
        bool is_not = op::bit_not(op::bit_and(both, op::bit_and(Real(-1.0) <= at_column, at_column < Real(W))));
        if (is_not) {
            Real result_2 = op::where(op::bit_or(at_row != at_row, at_column != at_column), Real(op::nan()), Real(0.0));
            result = result_2;
        } else {
            Integer top = Integer(op::floor(at_row));
            Integer left = Integer(op::floor(at_column));
            Real down = at_row - Real(top);
            Real across = at_column - Real(left);
            Real chosen = Real(0.0);
            bool both_2 = op::bit_and(Integer(0) <= top, top < H);
            bool both_3 = op::bit_and(Integer(0) <= left, left < W);
            if (op::bit_and(both_2, both_3)) {
                chosen = x[(((sample * N + n) * C + c) * H + top) * W + left];
            } else {
                chosen = Real(0.0);
            }
            Integer j = left + Integer(1);
            Real chosen_2 = Real(0.0);
            if (op::bit_and(both_2, op::bit_and(Integer(0) <= j, j < W))) {
                chosen_2 = x[(((sample * N + n) * C + c) * H + top) * W + j];
            } else {
                chosen_2 = Real(0.0);
            }
            Real product_slope = Real(1.0) - across;
            Real upper = product_slope * chosen + across * chosen_2;
            Integer i = top + Integer(1);
            Real chosen_3 = Real(0.0);
            if (op::bit_and(op::bit_and(Integer(0) <= i, i < H), both_3)) {
                chosen_3 = x[(((sample * N + n) * C + c) * H + i) * W + left];
            } else {
                chosen_3 = Real(0.0);
            }
            Integer i_2 = i;
            Integer j_2 = j;
            Real chosen_4 = Real(0.0);
            if (op::bit_and(op::bit_and(Integer(0) <= i_2, i_2 < H), op::bit_and(Integer(0) <= j_2, j_2 < W))) {
                chosen_4 = x[(((sample * N + n) * C + c) * H + i_2) * W + j_2];
            } else {
                chosen_4 = Real(0.0);
            }
            Real lower = product_slope * chosen_3 + across * chosen_4;
            Real result_3 = (Real(1.0) - down) * upper + down * lower;
            result = result_3;
        }
        Real result_now = result;
        Real grad_out_value = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v];
        if (op::bit_not(op::bit_not(has_mask))) {
            Real d_mask_value = grad_out_value * result_now;
            total += d_mask_value;
        }
        return true;
    })) return false;
    total = team.add(total);
    team.alone([&] { mask_grad.set((((sample * N + n) * K + k) * U + u) * V + v, total); });
    """


@loop_kernel(apart=True)
def _deformed_patches__loop_backward_part3(
    sample: Place,
    n: Place,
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
    offset_grad: Write[float],
) -> str:
    return """
    Real total = Real(0.0);
    total = team.split(total);
    if (!team.share(Integer(0), C, [&](Integer c) {
        Real at_row = Real(u * stride_h - pad_h + op::floor_divide(k, kernel_w) * dilation_h) + offset[(((sample * N + n) * K + k) * Integer(2) * U + u) * V + v];
        Real at_column = Real(v * stride_w - pad_w + op::remainder(k, kernel_w) * dilation_w) + offset[((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v];
        bool both = op::bit_and(Real(-1.0) <= at_row, at_row < Real(H));
        bool is_not = op::bit_not(op::bit_and(both, op::bit_and(Real(-1.0) <= at_column, at_column < Real(W))));
        Real d_at_column = Real(0.0);
        Real d_result = Real(0.0);
        Real grad_out_value = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v];
        if (op::bit_not(has_mask)) {
            d_result = grad_out_value;
        } else {
            Real d_result_2 = grad_out_value * mask[(((sample * N + n) * K + k) * U + u) * V + v];
            d_result = d_result_2;
        }
        Real d_result_3 = d_result;
        if (op::bit_not(is_not)) {
            Integer top = Integer(op::floor(at_row));
            Integer left = Integer(op::floor(at_column));
            Real down = at_row - Real(top);
            Real chosen = Real(0.0);
            bool both_2 = op::bit_and(Integer(0) <= top, top < H);
            bool both_3 = op::bit_and(Integer(0) <= left, left < W);
            bool both_4 = op::bit_and(both_2, both_3);
            if (both_4) {
                chosen = x[(((sample * N + n) * C + c) * H + top) * W + left];
            } else {
                chosen = Real(0.0);
            }
            Integer j = left + Integer(1);
            Real chosen_2 = Real(0.0);
            bool both_5 = op::bit_and(both_2, op::bit_and(Integer(0) <= j, j < W));
            if (both_5) {
                chosen_2 = x[(((sample * N + n) * C + c) * H + top) * W + j];
            } else {
                chosen_2 = Real(0.0);
            }
            Integer i = top + Integer(1);
            Real chosen_3 = Real(0.0);
            bool both_6 = op::bit_and(op::bit_and(Integer(0) <= i, i < H), both_3);
            if (both_6) {
                chosen_3 = x[(((sample * N + n) * C + c) * H + i) * W + left];
            } else {
                chosen_3 = Real(0.0);
            }
            Integer i_2 = i;
            Integer j_2 = j;
            Real chosen_4 = Real(0.0);
            bool both_7 = op::bit_and(op::bit_and(Integer(0) <= i_2, i_2 < H), op::bit_and(Integer(0) <= j_2, j_2 < W));
            if (both_7) {
                chosen_4 = x[(((sample * N + n) * C + c) * H + i_2) * W + j_2];
            } else {
                chosen_4 = Real(0.0);
            }
            Real d_upper = d_result_3 * (Real(1.0) - down);
            Real d_lower = d_result_3 * down;
            Real d_across = d_lower * (-chosen_3 + chosen_4);
            Real d_across_2 = d_across + d_upper * (-chosen + chosen_2);
            d_at_column = d_across_2;
        }
        total += d_at_column;
        return true;
    })) return false;
    total = team.add(total);
    team.alone([&] { offset_grad.add(((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v, total); });
    """


@loop_kernel(apart=True)
def _deformed_patches__loop_backward_part4(
    sample: Place,
    n: Place,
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
    offset_grad: Write[float],
) -> str:
    return """
    Real total = Real(0.0);
    total = team.split(total);
    if (!team.share(Integer(0), C, [&](Integer c) {
        Real at_row = Real(u * stride_h - pad_h + op::floor_divide(k, kernel_w) * dilation_h) + offset[(((sample * N + n) * K + k) * Integer(2) * U + u) * V + v];
        Real at_column = Real(v * stride_w - pad_w + op::remainder(k, kernel_w) * dilation_w) + offset[((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v];
        bool both = op::bit_and(Real(-1.0) <= at_row, at_row < Real(H));
        bool is_not = op::bit_not(op::bit_and(both, op::bit_and(Real(-1.0) <= at_column, at_column < Real(W))));
        Real d_at_row = Real(0.0);
        Real d_result = Real(0.0);
        Real grad_out_value = grad_out[((((sample * N + n) * C + c) * K + k) * U + u) * V + v];
        if (op::bit_not(has_mask)) {
            d_result = grad_out_value;
        } else {
            Real d_result_2 = grad_out_value * mask[(((sample * N + n) * K + k) * U + u) * V + v];
            d_result = d_result_2;
        }
        Real d_result_3 = d_result;
        if (op::bit_not(is_not)) {
            Integer top = Integer(op::floor(at_row));
            Integer left = Integer(op::floor(at_column));
            Real across = at_column - Real(left);
            Real chosen = Real(0.0);
            bool both_2 = op::bit_and(Integer(0) <= top, top < H);
            bool both_3 = op::bit_and(Integer(0) <= left, left < W);
            bool both_4 = op::bit_and(both_2, both_3);
            if (both_4) {
                chosen = x[(((sample * N + n) * C + c) * H + top) * W + left];
            } else {
                chosen = Real(0.0);
            }
            Integer j = left + Integer(1);
            Real chosen_2 = Real(0.0);
            bool both_5 = op::bit_and(both_2, op::bit_and(Integer(0) <= j, j < W));
            if (both_5) {
                chosen_2 = x[(((sample * N + n) * C + c) * H + top) * W + j];
            } else {
                chosen_2 = Real(0.0);
            }
            Real product_slope = Real(1.0) - across;
            Real upper = product_slope * chosen + across * chosen_2;
            Integer i = top + Integer(1);
            Real chosen_3 = Real(0.0);
            bool both_6 = op::bit_and(op::bit_and(Integer(0) <= i, i < H), both_3);
            if (both_6) {
                chosen_3 = x[(((sample * N + n) * C + c) * H + i) * W + left];
            } else {
                chosen_3 = Real(0.0);
            }
            Integer i_2 = i;
            Integer j_2 = j;
            Real chosen_4 = Real(0.0);
            bool both_7 = op::bit_and(op::bit_and(Integer(0) <= i_2, i_2 < H), op::bit_and(Integer(0) <= j_2, j_2 < W));
            if (both_7) {
                chosen_4 = x[(((sample * N + n) * C + c) * H + i_2) * W + j_2];
            } else {
                chosen_4 = Real(0.0);
            }
            Real lower = product_slope * chosen_3 + across * chosen_4;
            Real d_down = d_result_3 * (-upper + lower);
            d_at_row = d_down;
        }
        total += d_at_row;
        return true;
    })) return false;
    total = team.add(total);
    team.alone([&] { offset_grad.add((((sample * N + n) * K + k) * Integer(2) * U + u) * V + v, total); });
    """


class ConvolutionKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _convolve(
        self,
        x: DeviceArray,
        weight: DeviceArray,
        size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
        bias: DeviceArray | None,
    ) -> DeviceArray | None:
        geometry = Windows(x.shape[2:], size, weight.shape[2:], stride, padding, dilation)
        out = convolve("conv_fprop", x, weight, (x.shape[0], weight.shape[0], *size), geometry)
        if out is None or bias is None:
            return out
        return self._add(out, views.reshape(bias, (*bias.shape, *[1] * len(size))))

    def _convolve_transposed(
        self,
        y: DeviceArray,
        weight: DeviceArray,
        shape: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> DeviceArray | None:
        geometry = Windows(shape, y.shape[2:], weight.shape[2:], stride, padding, dilation)
        return convolve_transposed(
            y, weight, (y.shape[0], weight.shape[1] * groups, *shape), geometry
        )

    def _convolve_weight(
        self,
        x: DeviceArray,
        y: DeviceArray,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> DeviceArray | None:
        geometry = Windows(x.shape[2:], y.shape[2:], kernel_size, stride, padding, dilation)
        return convolve(
            "conv_wgrad", x, y, (y.shape[1], x.shape[1] // groups, *kernel_size), geometry
        )

    def _deformed_patches(
        self,
        x: DeviceArray,
        offset: DeviceArray,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: DeviceArray | None,
    ) -> DeviceArray:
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
        grad_out: DeviceArray,
        x: DeviceArray,
        offset: DeviceArray,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: DeviceArray | None,
    ) -> Gradients[DeviceArray]:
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
        mask_grad = work.gradient(wanted[2], zeroed=False)
        _deformed_patches__loop_backward_part1.run(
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
            offset,
            mask,
            x_grad,
            terms=4,
        )
        _deformed_patches__loop_backward_part2.run(
            work,
            (samples, N, K, U, V),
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
            mask_grad,
            width=C,
        )
        _deformed_patches__loop_backward_part3.run(
            work,
            (samples, N, K, U, V),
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
            offset_grad,
            width=C,
        )
        _deformed_patches__loop_backward_part4.run(
            work,
            (samples, N, K, U, V),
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
            offset_grad,
            width=C,
        )
        return work.gradients(x_grad, offset_grad, mask_grad)

    def _fold_patches(
        self,
        patches: DeviceArray,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> DeviceArray:
        geometry = Windows(shape, patches.shape[3:], kernel_size, stride, padding, dilation)
        return windows.fold_patches(patches, geometry)

    def _patches(
        self,
        x: DeviceArray,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> DeviceArray:
        return windows.patches(
            x, Windows(x.shape[2:], size, kernel_size, stride, padding, dilation)
        )
