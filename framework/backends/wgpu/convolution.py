"""The wgpu kernels for the convolution ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Wanted
from framework.backends.wgpu.kernels import convolution, windows
from framework.backends.wgpu.kernels.windows import Windows
from framework.backends.wgpu.runtime import views
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.trait.backend import Backend


@loop_kernel()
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
    let at_row = cast<Integer, Real>(u * stride_h - pad_h + floor_divide<Integer>(k, kernel_w) * dilation_h) + load_offset((((sample * N + n) * K + k) * Integer(2) * U + u) * V + v);
    let at_column = cast<Integer, Real>(v * stride_w - pad_w + remainder<Integer>(k, kernel_w) * dilation_w) + load_offset(((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v);
    var result = Real(0.0);
    let both = bitwise_and<bool>(le<Real>(Real(-1.0), at_row), lt<Real>(at_row, cast<Integer, Real>(H)));
    if bitwise_not<bool>(bitwise_and<bool>(both, bitwise_and<bool>(le<Real>(Real(-1.0), at_column), lt<Real>(at_column, cast<Integer, Real>(W))))) {
        let result_2 = select(Real(0.0), Real(nan), bitwise_or<bool>(ne<Real>(at_row, at_row), ne<Real>(at_column, at_column)));
        result = result_2;
    } else {
        let top = cast<Real, Integer>(floor<Real>(at_row));
        let left = cast<Real, Integer>(floor<Real>(at_column));
        let down = at_row - cast<Integer, Real>(top);
        let across = at_column - cast<Integer, Real>(left);
        var chosen = Real(0.0);
        let both_2 = bitwise_and<bool>(le<Integer>(Integer(0), top), lt<Integer>(top, H));
        let both_3 = bitwise_and<bool>(le<Integer>(Integer(0), left), lt<Integer>(left, W));
        if bitwise_and<bool>(both_2, both_3) {
            chosen = load_x((((sample * N + n) * C + c) * H + top) * W + left);
        } else {
            chosen = Real(0.0);
        }
        let j = left + Integer(1);
        var chosen_2 = Real(0.0);
        if bitwise_and<bool>(both_2, bitwise_and<bool>(le<Integer>(Integer(0), j), lt<Integer>(j, W))) {
            chosen_2 = load_x((((sample * N + n) * C + c) * H + top) * W + j);
        } else {
            chosen_2 = Real(0.0);
        }
        let product_slope = Real(1.0) - across;
        let upper = product_slope * chosen + across * chosen_2;
        let i = top + Integer(1);
        var chosen_3 = Real(0.0);
        if bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i), lt<Integer>(i, H)), both_3) {
            chosen_3 = load_x((((sample * N + n) * C + c) * H + i) * W + left);
        } else {
            chosen_3 = Real(0.0);
        }
        let i_2 = i;
        let j_2 = j;
        var chosen_4 = Real(0.0);
        if bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i_2), lt<Integer>(i_2, H)), bitwise_and<bool>(le<Integer>(Integer(0), j_2), lt<Integer>(j_2, W))) {
            chosen_4 = load_x((((sample * N + n) * C + c) * H + i_2) * W + j_2);
        } else {
            chosen_4 = Real(0.0);
        }
        let lower = product_slope * chosen_3 + across * chosen_4;
        let result_3 = (Real(1.0) - down) * upper + down * lower;
        result = result_3;
    }
    let result_now = result;
    var chosen_5 = Real(0.0);
    if bitwise_not<bool>(has_mask) {
        chosen_5 = result_now;
    } else {
        let chosen_6 = result_now * load_mask((((sample * N + n) * K + k) * U + u) * V + v);
        chosen_5 = chosen_6;
    }
    store_out(((((sample * N + n) * C + c) * K + k) * U + u) * V + v, chosen_5);
    """


@loop_kernel(sums={"x_grad": (3, 4, 5)})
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
    let at_row = cast<Integer, Real>(u * stride_h - pad_h + floor_divide<Integer>(k, kernel_w) * dilation_h) + load_offset((((sample * N + n) * K + k) * Integer(2) * U + u) * V + v);
    let at_column = cast<Integer, Real>(v * stride_w - pad_w + remainder<Integer>(k, kernel_w) * dilation_w) + load_offset(((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v);
    let both = bitwise_and<bool>(le<Real>(Real(-1.0), at_row), lt<Real>(at_row, cast<Integer, Real>(H)));
    let is_not = bitwise_not<bool>(bitwise_and<bool>(both, bitwise_and<bool>(le<Real>(Real(-1.0), at_column), lt<Real>(at_column, cast<Integer, Real>(W)))));
    var d_result = Real(0.0);
    let grad_out_value = load_grad_out(((((sample * N + n) * C + c) * K + k) * U + u) * V + v);
    if bitwise_not<bool>(has_mask) {
        d_result = grad_out_value;
    } else {
        let d_result_2 = grad_out_value * load_mask((((sample * N + n) * K + k) * U + u) * V + v);
        d_result = d_result_2;
    }
    let d_result_3 = d_result;
    if bitwise_not<bool>(is_not) {
        let top = cast<Real, Integer>(floor<Real>(at_row));
        let left = cast<Real, Integer>(floor<Real>(at_column));
        let down = at_row - cast<Integer, Real>(top);
        let across = at_column - cast<Integer, Real>(left);
        let both_2 = bitwise_and<bool>(le<Integer>(Integer(0), top), lt<Integer>(top, H));
        let both_3 = bitwise_and<bool>(le<Integer>(Integer(0), left), lt<Integer>(left, W));
        let both_4 = bitwise_and<bool>(both_2, both_3);
        let j = left + Integer(1);
        let both_5 = bitwise_and<bool>(both_2, bitwise_and<bool>(le<Integer>(Integer(0), j), lt<Integer>(j, W)));
        let product_slope = Real(1.0) - across;
        let i = top + Integer(1);
        let both_6 = bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i), lt<Integer>(i, H)), both_3);
        let i_2 = i;
        let j_2 = j;
        let both_7 = bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i_2), lt<Integer>(i_2, H)), bitwise_and<bool>(le<Integer>(Integer(0), j_2), lt<Integer>(j_2, W)));
        let d_upper = d_result_3 * (Real(1.0) - down);
        let d_lower = d_result_3 * down;
        let d_chosen_3 = d_lower * product_slope;
        let d_chosen_4 = d_lower * across;
        if both_7 {
            add_x_grad((((sample * N + n) * C + c) * H + i_2) * W + j_2, d_chosen_4);
        }
        if both_6 {
            add_x_grad((((sample * N + n) * C + c) * H + i) * W + left, d_chosen_3);
        }
        let d_chosen = d_upper * product_slope;
        let d_chosen_2 = d_upper * across;
        if both_5 {
            add_x_grad((((sample * N + n) * C + c) * H + top) * W + j, d_chosen_2);
        }
        if both_4 {
            add_x_grad((((sample * N + n) * C + c) * H + top) * W + left, d_chosen);
        }
    }
    """


@loop_kernel(slots=2)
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
    var total = keep_float(1, Real(0.0));
    for (var c = keep_int(2, Integer(0)); c < C; c = keep_int(2, c + 1)) {
        if pauses(2) { return PAUSED; }
        let at_row = cast<Integer, Real>(u * stride_h - pad_h + floor_divide<Integer>(k, kernel_w) * dilation_h) + load_offset((((sample * N + n) * K + k) * Integer(2) * U + u) * V + v);
        let at_column = cast<Integer, Real>(v * stride_w - pad_w + remainder<Integer>(k, kernel_w) * dilation_w) + load_offset(((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v);
        var result = Real(0.0);
        let both = bitwise_and<bool>(le<Real>(Real(-1.0), at_row), lt<Real>(at_row, cast<Integer, Real>(H)));
        let is_not = bitwise_not<bool>(bitwise_and<bool>(both, bitwise_and<bool>(le<Real>(Real(-1.0), at_column), lt<Real>(at_column, cast<Integer, Real>(W)))));
        if is_not {
            let result_2 = select(Real(0.0), Real(nan), bitwise_or<bool>(ne<Real>(at_row, at_row), ne<Real>(at_column, at_column)));
            result = result_2;
        } else {
            let top = cast<Real, Integer>(floor<Real>(at_row));
            let left = cast<Real, Integer>(floor<Real>(at_column));
            let down = at_row - cast<Integer, Real>(top);
            let across = at_column - cast<Integer, Real>(left);
            var chosen = Real(0.0);
            let both_2 = bitwise_and<bool>(le<Integer>(Integer(0), top), lt<Integer>(top, H));
            let both_3 = bitwise_and<bool>(le<Integer>(Integer(0), left), lt<Integer>(left, W));
            if bitwise_and<bool>(both_2, both_3) {
                chosen = load_x((((sample * N + n) * C + c) * H + top) * W + left);
            } else {
                chosen = Real(0.0);
            }
            let j = left + Integer(1);
            var chosen_2 = Real(0.0);
            if bitwise_and<bool>(both_2, bitwise_and<bool>(le<Integer>(Integer(0), j), lt<Integer>(j, W))) {
                chosen_2 = load_x((((sample * N + n) * C + c) * H + top) * W + j);
            } else {
                chosen_2 = Real(0.0);
            }
            let product_slope = Real(1.0) - across;
            let upper = product_slope * chosen + across * chosen_2;
            let i = top + Integer(1);
            var chosen_3 = Real(0.0);
            if bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i), lt<Integer>(i, H)), both_3) {
                chosen_3 = load_x((((sample * N + n) * C + c) * H + i) * W + left);
            } else {
                chosen_3 = Real(0.0);
            }
            let i_2 = i;
            let j_2 = j;
            var chosen_4 = Real(0.0);
            if bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i_2), lt<Integer>(i_2, H)), bitwise_and<bool>(le<Integer>(Integer(0), j_2), lt<Integer>(j_2, W))) {
                chosen_4 = load_x((((sample * N + n) * C + c) * H + i_2) * W + j_2);
            } else {
                chosen_4 = Real(0.0);
            }
            let lower = product_slope * chosen_3 + across * chosen_4;
            let result_3 = (Real(1.0) - down) * upper + down * lower;
            result = result_3;
        }
        let result_now = result;
        let grad_out_value = load_grad_out(((((sample * N + n) * C + c) * K + k) * U + u) * V + v);
        if bitwise_not<bool>(bitwise_not<bool>(has_mask)) {
            let d_mask_value = grad_out_value * result_now;
            total = keep_float(1, total + (d_mask_value));
        }
    }
    store_mask_grad((((sample * N + n) * K + k) * U + u) * V + v, total);
    """


@loop_kernel(slots=2)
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
    var total = keep_float(1, Real(0.0));
    for (var c = keep_int(2, Integer(0)); c < C; c = keep_int(2, c + 1)) {
        if pauses(2) { return PAUSED; }
        let at_row = cast<Integer, Real>(u * stride_h - pad_h + floor_divide<Integer>(k, kernel_w) * dilation_h) + load_offset((((sample * N + n) * K + k) * Integer(2) * U + u) * V + v);
        let at_column = cast<Integer, Real>(v * stride_w - pad_w + remainder<Integer>(k, kernel_w) * dilation_w) + load_offset(((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v);
        let both = bitwise_and<bool>(le<Real>(Real(-1.0), at_row), lt<Real>(at_row, cast<Integer, Real>(H)));
        let is_not = bitwise_not<bool>(bitwise_and<bool>(both, bitwise_and<bool>(le<Real>(Real(-1.0), at_column), lt<Real>(at_column, cast<Integer, Real>(W)))));
        var d_at_column = Real(0.0);
        var d_result = Real(0.0);
        let grad_out_value = load_grad_out(((((sample * N + n) * C + c) * K + k) * U + u) * V + v);
        if bitwise_not<bool>(has_mask) {
            d_result = grad_out_value;
        } else {
            let d_result_2 = grad_out_value * load_mask((((sample * N + n) * K + k) * U + u) * V + v);
            d_result = d_result_2;
        }
        let d_result_3 = d_result;
        if bitwise_not<bool>(is_not) {
            let top = cast<Real, Integer>(floor<Real>(at_row));
            let left = cast<Real, Integer>(floor<Real>(at_column));
            let down = at_row - cast<Integer, Real>(top);
            var chosen = Real(0.0);
            let both_2 = bitwise_and<bool>(le<Integer>(Integer(0), top), lt<Integer>(top, H));
            let both_3 = bitwise_and<bool>(le<Integer>(Integer(0), left), lt<Integer>(left, W));
            let both_4 = bitwise_and<bool>(both_2, both_3);
            if both_4 {
                chosen = load_x((((sample * N + n) * C + c) * H + top) * W + left);
            } else {
                chosen = Real(0.0);
            }
            let j = left + Integer(1);
            var chosen_2 = Real(0.0);
            let both_5 = bitwise_and<bool>(both_2, bitwise_and<bool>(le<Integer>(Integer(0), j), lt<Integer>(j, W)));
            if both_5 {
                chosen_2 = load_x((((sample * N + n) * C + c) * H + top) * W + j);
            } else {
                chosen_2 = Real(0.0);
            }
            let i = top + Integer(1);
            var chosen_3 = Real(0.0);
            let both_6 = bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i), lt<Integer>(i, H)), both_3);
            if both_6 {
                chosen_3 = load_x((((sample * N + n) * C + c) * H + i) * W + left);
            } else {
                chosen_3 = Real(0.0);
            }
            let i_2 = i;
            let j_2 = j;
            var chosen_4 = Real(0.0);
            let both_7 = bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i_2), lt<Integer>(i_2, H)), bitwise_and<bool>(le<Integer>(Integer(0), j_2), lt<Integer>(j_2, W)));
            if both_7 {
                chosen_4 = load_x((((sample * N + n) * C + c) * H + i_2) * W + j_2);
            } else {
                chosen_4 = Real(0.0);
            }
            let d_upper = d_result_3 * (Real(1.0) - down);
            let d_lower = d_result_3 * down;
            let d_across = d_lower * (neg<Real>(chosen_3) + chosen_4);
            let d_across_2 = d_across + d_upper * (neg<Real>(chosen) + chosen_2);
            d_at_column = d_across_2;
        }
        total = keep_float(1, total + (d_at_column));
    }
    add_offset_grad(((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v, total);
    """


@loop_kernel(slots=2)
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
    var total = keep_float(1, Real(0.0));
    for (var c = keep_int(2, Integer(0)); c < C; c = keep_int(2, c + 1)) {
        if pauses(2) { return PAUSED; }
        let at_row = cast<Integer, Real>(u * stride_h - pad_h + floor_divide<Integer>(k, kernel_w) * dilation_h) + load_offset((((sample * N + n) * K + k) * Integer(2) * U + u) * V + v);
        let at_column = cast<Integer, Real>(v * stride_w - pad_w + remainder<Integer>(k, kernel_w) * dilation_w) + load_offset(((((sample * N + n) * K + k) * Integer(2) + Integer(1)) * U + u) * V + v);
        let both = bitwise_and<bool>(le<Real>(Real(-1.0), at_row), lt<Real>(at_row, cast<Integer, Real>(H)));
        let is_not = bitwise_not<bool>(bitwise_and<bool>(both, bitwise_and<bool>(le<Real>(Real(-1.0), at_column), lt<Real>(at_column, cast<Integer, Real>(W)))));
        var d_at_row = Real(0.0);
        var d_result = Real(0.0);
        let grad_out_value = load_grad_out(((((sample * N + n) * C + c) * K + k) * U + u) * V + v);
        if bitwise_not<bool>(has_mask) {
            d_result = grad_out_value;
        } else {
            let d_result_2 = grad_out_value * load_mask((((sample * N + n) * K + k) * U + u) * V + v);
            d_result = d_result_2;
        }
        let d_result_3 = d_result;
        if bitwise_not<bool>(is_not) {
            let top = cast<Real, Integer>(floor<Real>(at_row));
            let left = cast<Real, Integer>(floor<Real>(at_column));
            let across = at_column - cast<Integer, Real>(left);
            var chosen = Real(0.0);
            let both_2 = bitwise_and<bool>(le<Integer>(Integer(0), top), lt<Integer>(top, H));
            let both_3 = bitwise_and<bool>(le<Integer>(Integer(0), left), lt<Integer>(left, W));
            let both_4 = bitwise_and<bool>(both_2, both_3);
            if both_4 {
                chosen = load_x((((sample * N + n) * C + c) * H + top) * W + left);
            } else {
                chosen = Real(0.0);
            }
            let j = left + Integer(1);
            var chosen_2 = Real(0.0);
            let both_5 = bitwise_and<bool>(both_2, bitwise_and<bool>(le<Integer>(Integer(0), j), lt<Integer>(j, W)));
            if both_5 {
                chosen_2 = load_x((((sample * N + n) * C + c) * H + top) * W + j);
            } else {
                chosen_2 = Real(0.0);
            }
            let product_slope = Real(1.0) - across;
            let upper = product_slope * chosen + across * chosen_2;
            let i = top + Integer(1);
            var chosen_3 = Real(0.0);
            let both_6 = bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i), lt<Integer>(i, H)), both_3);
            if both_6 {
                chosen_3 = load_x((((sample * N + n) * C + c) * H + i) * W + left);
            } else {
                chosen_3 = Real(0.0);
            }
            let i_2 = i;
            let j_2 = j;
            var chosen_4 = Real(0.0);
            let both_7 = bitwise_and<bool>(bitwise_and<bool>(le<Integer>(Integer(0), i_2), lt<Integer>(i_2, H)), bitwise_and<bool>(le<Integer>(Integer(0), j_2), lt<Integer>(j_2, W)));
            if both_7 {
                chosen_4 = load_x((((sample * N + n) * C + c) * H + i_2) * W + j_2);
            } else {
                chosen_4 = Real(0.0);
            }
            let lower = product_slope * chosen_3 + across * chosen_4;
            let d_down = d_result_3 * (neg<Real>(upper) + lower);
            d_at_row = d_down;
        }
        total = keep_float(1, total + (d_at_row));
    }
    add_offset_grad((((sample * N + n) * K + k) * Integer(2) * U + u) * V + v, total);
    """


class ConvolutionKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _convolve(
        self,
        x: WgpuArray,
        weight: WgpuArray,
        size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
        bias: WgpuArray | None,
    ) -> WgpuArray | None:
        geometry = Windows(x.shape[2:], size, weight.shape[2:], stride, padding, dilation)
        y = convolution.convolve(x, weight, geometry, groups)
        return (
            y if bias is None else self._add(y, views.reshape(bias, (bias.size, *[1] * len(size))))
        )

    def _convolve_transposed(
        self,
        y: WgpuArray,
        weight: WgpuArray,
        shape: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> WgpuArray | None:
        geometry = Windows(shape, y.shape[2:], weight.shape[2:], stride, padding, dilation)
        return convolution.convolve_transposed(y, weight, geometry, groups)

    def _convolve_weight(
        self,
        x: WgpuArray,
        y: WgpuArray,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> WgpuArray | None:
        geometry = Windows(x.shape[2:], y.shape[2:], kernel_size, stride, padding, dilation)
        return convolution.convolve_weight(x, y, geometry, groups)

    def _deformed_patches(
        self,
        x: WgpuArray,
        offset: WgpuArray,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: WgpuArray | None,
    ) -> WgpuArray:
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
        grad_out: WgpuArray,
        x: WgpuArray,
        offset: WgpuArray,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: WgpuArray | None,
    ) -> Gradients[WgpuArray]:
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
        )
        return work.gradients(x_grad, offset_grad, mask_grad)

    def _fold_patches(
        self,
        patches: WgpuArray,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> WgpuArray:
        geometry = Windows(shape, patches.shape[3:], kernel_size, stride, padding, dilation)
        return windows.fold_patches(patches, geometry)

    def _patches(
        self,
        x: WgpuArray,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> WgpuArray:
        geometry = Windows(x.shape[2:], size, kernel_size, stride, padding, dilation)
        return windows.patches(x, geometry)
