"""The wgpu kernels for the linalg ops."""

from __future__ import annotations

import math

from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Out, OutValue, Results, Row, Wanted
from framework.backends.wgpu.kernels.matmul import matmul, transposed
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.folds import Step, fold
from framework.backends.wgpu.runtime.loops import Loops, loop_kernel
from framework.backends.wgpu.runtime.rows import pointwise, row_kernel
from framework.backends.wgpu.runtime.steps import addition
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape, working_dtype


@loop_kernel(slots=7)
def _distances__loop(
    batch: Place,
    i: Place,
    j: Place,
    p: float,
    P: int,
    M: int,
    R: int,
    x1: Read[float],
    x2: Read[float],
    out: Write[float],
) -> str:
    return """
    if keep_bool(1, eq<Real>(p, Real(inf))) {
        var chosen = keep_float(2, Real(0.0));
        if keep_bool(3, gt<Integer>(M, Integer(0))) {
            var greatest = keep_float(4, Real(-inf));
            for (var m = keep_int(5, Integer(0)); m < M; m = keep_int(5, m + 1)) {
                if pauses(5) { return PAUSED; }
                greatest = keep_float(4, maximum<Real>(greatest, abs<Real>(load_x1((batch * P + i) * M + m) - load_x2((batch * R + j) * M + m))));
            }
            chosen = keep_float(2, greatest);
        } else {
            chosen = keep_float(2, Real(0.0));
        }
        store_out((batch * P + i) * R + j, chosen);
    } else {
        var total = keep_float(6, Real(0.0));
        for (var m_2 = keep_int(7, Integer(0)); m_2 < M; m_2 = keep_int(7, m_2 + 1)) {
            if pauses(7) { return PAUSED; }
            let gap = load_x1((batch * P + i) * M + m_2) - load_x2((batch * R + j) * M + m_2);
            var result = Real(0.0);
            if eq<Real>(p, Real(2.0)) {
                let result_2 = gap * gap;
                result = result_2;
            } else {
                if eq<Real>(p, Real(1.0)) {
                    let result_3 = abs<Real>(gap);
                    result = result_3;
                } else {
                    if eq<Real>(p, Real(0.0)) {
                        let result_4 = select(select(Real(0.0), Real(1.0), ne<Real>(gap, Real(0.0))), Real(nan), ne<Real>(gap, gap));
                        result = result_4;
                    } else {
                        let result_5 = select(Real(0.0), pow<Real>(abs<Real>(gap), p), ne<Real>(gap, Real(0.0)));
                        result = result_5;
                    }
                }
            }
            total = keep_float(6, total + (result));
        }
        let total_now = total;
        var result_6 = Real(0.0);
        if bitwise_or<bool>(eq<Real>(p, Real(0.0)), eq<Real>(p, Real(1.0))) {
            result_6 = total_now;
        } else {
            if eq<Real>(total_now, Real(0.0)) {
                result_6 = Real(0.0);
            } else {
                let result_7 = select(pow<Real>(total_now, div<Real>(Real(1.0), p)), sqrt<Real>(total_now), eq<Real>(p, Real(2.0)));
                result_6 = result_7;
            }
        }
        store_out((batch * P + i) * R + j, result_6);
    }
    """


@loop_kernel(slots=18, sums={"x2_grad": (1,), "x1_grad": (2,)})
def _distances__loop_backward(
    batch: Place,
    i: Place,
    j: Place,
    p: float,
    P: int,
    M: int,
    R: int,
    grad_out: Read[float],
    x1: Read[float],
    x2: Read[float],
    x1_grad: Write[float],
    x2_grad: Write[float],
) -> str:
    return """
    if keep_bool(1, eq<Real>(p, Real(inf))) {
        let grad_out_value = keep_float(2, load_grad_out((batch * P + i) * R + j));
        if keep_bool(3, gt<Integer>(M, Integer(0))) {
            var greatest = keep_float(4, Real(-inf));
            for (var m = keep_int(5, Integer(0)); m < M; m = keep_int(5, m + 1)) {
                if pauses(5) { return PAUSED; }
                greatest = keep_float(4, maximum<Real>(greatest, abs<Real>(load_x1((batch * P + i) * M + m) - load_x2((batch * R + j) * M + m))));
            }
            let greatest_now = keep_float(6, greatest);
            var ties = keep_float(7, Real(0.0));
            for (var m_2 = keep_int(8, Integer(0)); m_2 < M; m_2 = keep_int(8, m_2 + 1)) {
                if pauses(8) { return PAUSED; }
                let candidate = abs<Real>(load_x1((batch * P + i) * M + m_2) - load_x2((batch * R + j) * M + m_2));
                if eq<Real>(candidate, greatest_now) {
                    ties = keep_float(7, ties + (Real(1.0)));
                }
            }
            let ratio = keep_float(9, div<Real>(grad_out_value, ties));
            let d_tied_total = keep_float(10, select(ratio, Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value, Real(0.0)), ne<Real>(ratio, ratio))));
            for (var m_2 = keep_int(11, Integer(0)); m_2 < M; m_2 = keep_int(11, m_2 + 1)) {
                if pauses(11) { return PAUSED; }
                let difference = load_x1((batch * P + i) * M + m_2) - load_x2((batch * R + j) * M + m_2);
                let candidate = abs<Real>(difference);
                var d_candidate = Real(0.0);
                if eq<Real>(candidate, greatest_now) {
                    d_candidate = d_tied_total;
                }
                let is_equal = eq<Real>(d_candidate, Real(0.0));
                let chosen = select(Real(0.0), Real(1.0), gt<Real>(difference, Real(0.0)));
                let sign = chosen - select(Real(0.0), Real(1.0), lt<Real>(difference, Real(0.0)));
                let product = d_candidate * sign;
                let d_x1_value = select(product, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(product, product)));
                let product_2 = neg<Real>(d_candidate) * sign;
                let d_x2_value = select(product_2, Real(0.0), bitwise_and<bool>(is_equal, ne<Real>(product_2, product_2)));
                add_x2_grad((batch * R + j) * M + m_2, d_x2_value);
                add_x1_grad((batch * P + i) * M + m_2, d_x1_value);
            }
        }
    } else {
        var total = keep_float(12, Real(0.0));
        for (var m_3 = keep_int(13, Integer(0)); m_3 < M; m_3 = keep_int(13, m_3 + 1)) {
            if pauses(13) { return PAUSED; }
            let gap = load_x1((batch * P + i) * M + m_3) - load_x2((batch * R + j) * M + m_3);
            var result = Real(0.0);
            if eq<Real>(p, Real(2.0)) {
                let result_2 = gap * gap;
                result = result_2;
            } else {
                if eq<Real>(p, Real(1.0)) {
                    let result_3 = abs<Real>(gap);
                    result = result_3;
                } else {
                    if eq<Real>(p, Real(0.0)) {
                        let result_4 = select(select(Real(0.0), Real(1.0), ne<Real>(gap, Real(0.0))), Real(nan), ne<Real>(gap, gap));
                        result = result_4;
                    } else {
                        let result_5 = select(Real(0.0), pow<Real>(abs<Real>(gap), p), ne<Real>(gap, Real(0.0)));
                        result = result_5;
                    }
                }
            }
            total = keep_float(12, total + (result));
        }
        let total_now = keep_float(14, total);
        var d_total = keep_float(15, Real(0.0));
        let grad_out_value_2 = keep_float(16, load_grad_out((batch * P + i) * R + j));
        if bitwise_or<bool>(eq<Real>(p, Real(0.0)), eq<Real>(p, Real(1.0))) {
            d_total = keep_float(15, grad_out_value_2);
        } else {
            if bitwise_not<bool>(eq<Real>(total_now, Real(0.0))) {
                let ratio_2 = div<Real>(Real(1.0), p);
                let power_slope = select(ratio_2 * pow<Real>(total_now, ratio_2 - Real(1.0)), Real(0.0), eq<Real>(ratio_2, Real(0.0)));
                let product_3 = grad_out_value_2 * select(power_slope, div<Real>(div<Real>(Real(1.0), sqrt<Real>(total_now)), Real(2.0)), eq<Real>(p, Real(2.0)));
                let d_total_2 = select(product_3, Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value_2, Real(0.0)), ne<Real>(product_3, product_3)));
                d_total = keep_float(15, d_total_2);
            }
        }
        let d_total_3 = keep_float(17, d_total);
        for (var m_3 = keep_int(18, Integer(0)); m_3 < M; m_3 = keep_int(18, m_3 + 1)) {
            if pauses(18) { return PAUSED; }
            let gap = load_x1((batch * P + i) * M + m_3) - load_x2((batch * R + j) * M + m_3);
            var d_gap = Real(0.0);
            if eq<Real>(p, Real(2.0)) {
                let d_gap_2 = fenced(Real(2.0) * d_total_3) * gap;
                d_gap = d_gap_2;
            } else {
                if eq<Real>(p, Real(1.0)) {
                    let chosen_2 = select(Real(0.0), Real(1.0), gt<Real>(gap, Real(0.0)));
                    let product_4 = d_total_3 * (chosen_2 - select(Real(0.0), Real(1.0), lt<Real>(gap, Real(0.0))));
                    let d_gap_3 = select(product_4, Real(0.0), bitwise_and<bool>(eq<Real>(d_total_3, Real(0.0)), ne<Real>(product_4, product_4)));
                    d_gap = d_gap_3;
                } else {
                    if bitwise_not<bool>(eq<Real>(p, Real(0.0))) {
                        let chosen_3 = select(Real(0.0), Real(1.0), gt<Real>(gap, Real(0.0)));
                        let product_5 = fenced(d_total_3 * (chosen_3 - select(Real(0.0), Real(1.0), lt<Real>(gap, Real(0.0))))) * p;
                        let chosen_4 = select(product_5 * pow<Real>(abs<Real>(gap), p - Real(1.0)), Real(0.0), eq<Real>(p, Real(0.0)));
                        let chosen_5 = select(Real(0.0), chosen_4, ne<Real>(gap, Real(0.0)));
                        let d_gap_4 = select(chosen_5, Real(0.0), bitwise_and<bool>(eq<Real>(d_total_3, Real(0.0)), ne<Real>(chosen_5, chosen_5)));
                        d_gap = d_gap_4;
                    }
                }
            }
            let d_x2_value_2 = neg<Real>(d_gap);
            add_x2_grad((batch * R + j) * M + m_3, d_x2_value_2);
            add_x1_grad((batch * P + i) * M + m_3, d_gap);
        }
    }
    """


@loop_kernel(slots=28, sums={"d_x2": (1,), "d_x1": (2,)})
def _distances__loop_second(
    batch: Place,
    i: Place,
    j: Place,
    p: float,
    P: int,
    M: int,
    R: int,
    grad_x1_grad: Read[float],
    grad_x2_grad: Read[float],
    grad_out: Read[float],
    x1: Read[float],
    x2: Read[float],
    d_grad_out: Write[float],
    d_x1: Write[float],
    d_x2: Write[float],
) -> str:
    return """
    if keep_bool(1, eq<Real>(p, Real(inf))) {
        let grad_out_value = keep_float(2, load_grad_out((batch * P + i) * R + j));
        var d_grad_out_value = keep_float(3, Real(0.0));
        if keep_bool(4, gt<Integer>(M, Integer(0))) {
            var greatest = keep_float(5, Real(-inf));
            for (var m = keep_int(6, Integer(0)); m < M; m = keep_int(6, m + 1)) {
                if pauses(6) { return PAUSED; }
                greatest = keep_float(5, maximum<Real>(greatest, abs<Real>(load_x1((batch * P + i) * M + m) - load_x2((batch * R + j) * M + m))));
            }
            let greatest_now = keep_float(7, greatest);
            var ties = keep_float(8, Real(0.0));
            for (var m_2 = keep_int(9, Integer(0)); m_2 < M; m_2 = keep_int(9, m_2 + 1)) {
                if pauses(9) { return PAUSED; }
                let candidate = abs<Real>(load_x1((batch * P + i) * M + m_2) - load_x2((batch * R + j) * M + m_2));
                if eq<Real>(candidate, greatest_now) {
                    ties = keep_float(8, ties + (Real(1.0)));
                }
            }
            let ratio = keep_float(10, div<Real>(grad_out_value, ties));
            let both = keep_bool(11, bitwise_and<bool>(eq<Real>(grad_out_value, Real(0.0)), ne<Real>(ratio, ratio)));
            let d_tied_total = keep_float(12, select(ratio, Real(0.0), both));
            var d_d_tied_total = keep_float(13, Real(0.0));
            for (var m_2 = keep_int(14, Integer(0)); m_2 < M; m_2 = keep_int(14, m_2 + 1)) {
                if pauses(14) { return PAUSED; }
                let difference = load_x1((batch * P + i) * M + m_2) - load_x2((batch * R + j) * M + m_2);
                let candidate = abs<Real>(difference);
                var d_candidate = Real(0.0);
                let is_equal = eq<Real>(candidate, greatest_now);
                if is_equal {
                    d_candidate = d_tied_total;
                }
                let grad_x1_grad_value = load_grad_x1_grad((batch * P + i) * M + m_2);
                let grad_x2_grad_value = load_grad_x2_grad((batch * R + j) * M + m_2);
                let is_equal_2 = eq<Real>(d_candidate, Real(0.0));
                let chosen = select(Real(0.0), Real(1.0), gt<Real>(difference, Real(0.0)));
                let sign = chosen - select(Real(0.0), Real(1.0), lt<Real>(difference, Real(0.0)));
                let product = neg<Real>(d_candidate) * sign;
                let chosen_2 = select(neg<Real>(grad_x2_grad_value) * sign, Real(0.0), bitwise_and<bool>(is_equal_2, ne<Real>(product, product)));
                let d_d_candidate = select(chosen_2, Real(0.0), bitwise_and<bool>(eq<Real>(grad_x2_grad_value, Real(0.0)), ne<Real>(chosen_2, chosen_2)));
                let product_2 = d_candidate * sign;
                let chosen_3 = select(grad_x1_grad_value * sign, Real(0.0), bitwise_and<bool>(is_equal_2, ne<Real>(product_2, product_2)));
                let d_d_candidate_2 = d_d_candidate + select(chosen_3, Real(0.0), bitwise_and<bool>(eq<Real>(grad_x1_grad_value, Real(0.0)), ne<Real>(chosen_3, chosen_3)));
                if is_equal {
                    d_d_tied_total = keep_float(13, d_d_tied_total + (d_d_candidate_2));
                }
            }
            let chosen_4 = select(div<Real>(d_d_tied_total, ties), Real(0.0), both);
            let d_grad_out_value_2 = select(chosen_4, Real(0.0), bitwise_and<bool>(eq<Real>(d_d_tied_total, Real(0.0)), ne<Real>(chosen_4, chosen_4)));
            d_grad_out_value = keep_float(3, d_grad_out_value_2);
        }
        add_d_grad_out((batch * P + i) * R + j, d_grad_out_value);
    } else {
        var total = keep_float(15, Real(0.0));
        for (var m_3 = keep_int(16, Integer(0)); m_3 < M; m_3 = keep_int(16, m_3 + 1)) {
            if pauses(16) { return PAUSED; }
            let gap = load_x1((batch * P + i) * M + m_3) - load_x2((batch * R + j) * M + m_3);
            var result = Real(0.0);
            if eq<Real>(p, Real(2.0)) {
                let result_2 = gap * gap;
                result = result_2;
            } else {
                if eq<Real>(p, Real(1.0)) {
                    let result_3 = abs<Real>(gap);
                    result = result_3;
                } else {
                    if eq<Real>(p, Real(0.0)) {
                        let result_4 = select(select(Real(0.0), Real(1.0), ne<Real>(gap, Real(0.0))), Real(nan), ne<Real>(gap, gap));
                        result = result_4;
                    } else {
                        let result_5 = select(Real(0.0), pow<Real>(abs<Real>(gap), p), ne<Real>(gap, Real(0.0)));
                        result = result_5;
                    }
                }
            }
            total = keep_float(15, total + (result));
        }
        let total_now = keep_float(17, total);
        var d_total = keep_float(18, Real(0.0));
        let grad_out_value_2 = keep_float(19, load_grad_out((batch * P + i) * R + j));
        let either = keep_bool(20, bitwise_or<bool>(eq<Real>(p, Real(0.0)), eq<Real>(p, Real(1.0))));
        if either {
            d_total = keep_float(18, grad_out_value_2);
        } else {
            if bitwise_not<bool>(eq<Real>(total_now, Real(0.0))) {
                let ratio_2 = div<Real>(Real(1.0), p);
                let power_slope = select(ratio_2 * pow<Real>(total_now, ratio_2 - Real(1.0)), Real(0.0), eq<Real>(ratio_2, Real(0.0)));
                let product_3 = grad_out_value_2 * select(power_slope, div<Real>(div<Real>(Real(1.0), sqrt<Real>(total_now)), Real(2.0)), eq<Real>(p, Real(2.0)));
                let d_total_2 = select(product_3, Real(0.0), bitwise_and<bool>(eq<Real>(grad_out_value_2, Real(0.0)), ne<Real>(product_3, product_3)));
                d_total = keep_float(18, d_total_2);
            }
        }
        let d_total_3 = keep_float(21, d_total);
        var d_total_4 = keep_float(22, Real(0.0));
        var d_grad_out_value_3 = keep_float(23, Real(0.0));
        var d_d_total = keep_float(24, Real(0.0));
        for (var m_3 = keep_int(25, Integer(0)); m_3 < M; m_3 = keep_int(25, m_3 + 1)) {
            if pauses(25) { return PAUSED; }
            let gap = load_x1((batch * P + i) * M + m_3) - load_x2((batch * R + j) * M + m_3);
            var d_gap = Real(0.0);
            let d_d_gap = load_grad_x1_grad((batch * P + i) * M + m_3) + neg<Real>(load_grad_x2_grad((batch * R + j) * M + m_3));
            if eq<Real>(p, Real(2.0)) {
                let product_4 = Real(2.0) * d_d_gap;
                let d_gap_2 = product_4 * d_total_3;
                d_gap = d_gap_2;
                d_d_total = keep_float(24, d_d_total + (product_4 * gap));
            } else {
                if eq<Real>(p, Real(1.0)) {
                    let chosen_5 = select(Real(0.0), Real(1.0), gt<Real>(gap, Real(0.0)));
                    let sign_2 = chosen_5 - select(Real(0.0), Real(1.0), lt<Real>(gap, Real(0.0)));
                    let product_5 = d_total_3 * sign_2;
                    let chosen_6 = select(d_d_gap * sign_2, Real(0.0), bitwise_and<bool>(eq<Real>(d_total_3, Real(0.0)), ne<Real>(product_5, product_5)));
                    d_d_total = keep_float(24, d_d_total + (select(chosen_6, Real(0.0), bitwise_and<bool>(eq<Real>(d_d_gap, Real(0.0)), ne<Real>(chosen_6, chosen_6)))));
                } else {
                    if bitwise_not<bool>(eq<Real>(p, Real(0.0))) {
                        let is_equal_3 = eq<Real>(d_d_gap, Real(0.0));
                        let differs = ne<Real>(gap, Real(0.0));
                        let is_equal_4 = eq<Real>(p, Real(0.0));
                        let chosen_7 = select(Real(0.0), Real(1.0), gt<Real>(gap, Real(0.0)));
                        let sign_3 = chosen_7 - select(Real(0.0), Real(1.0), lt<Real>(gap, Real(0.0)));
                        let magnitude = abs<Real>(gap);
                        let difference_2 = p - Real(1.0);
                        let power = pow<Real>(magnitude, difference_2);
                        let chosen_8 = select(Real(0.0), select(fenced(fenced(d_total_3 * sign_3) * p) * power, Real(0.0), is_equal_4), differs);
                        let both_2 = bitwise_and<bool>(eq<Real>(d_total_3, Real(0.0)), ne<Real>(chosen_8, chosen_8));
                        let product_6 = d_d_gap * sign_3;
                        let product_7 = fenced(fenced(fenced(fenced(product_6 * difference_2) * pow<Real>(magnitude, p - Real(2.0))) * d_total_3) * sign_3) * p;
                        let chosen_9 = select(Real(0.0), select(select(product_7, Real(0.0), eq<Real>(difference_2, Real(0.0))), Real(0.0), is_equal_4), differs);
                        let chosen_10 = select(chosen_9, Real(0.0), both_2);
                        let d_gap_3 = select(chosen_10, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_10, chosen_10)));
                        d_gap = d_gap_3;
                        let chosen_11 = select(Real(0.0), select(fenced(product_6 * p) * power, Real(0.0), is_equal_4), differs);
                        let chosen_12 = select(chosen_11, Real(0.0), both_2);
                        d_d_total = keep_float(24, d_d_total + (select(chosen_12, Real(0.0), bitwise_and<bool>(is_equal_3, ne<Real>(chosen_12, chosen_12)))));
                    }
                }
            }
            let d_x2_value = neg<Real>(d_gap);
            add_d_x2((batch * R + j) * M + m_3, d_x2_value);
            add_d_x1((batch * P + i) * M + m_3, d_gap);
        }
        let d_d_total_2 = keep_float(26, d_d_total);
        if either {
            d_grad_out_value_3 = keep_float(23, d_d_total_2);
        } else {
            if bitwise_not<bool>(eq<Real>(total_now, Real(0.0))) {
                let is_equal_5 = eq<Real>(d_d_total_2, Real(0.0));
                let is_equal_6 = eq<Real>(p, Real(2.0));
                let root = sqrt<Real>(total_now);
                let ratio_3 = div<Real>(Real(1.0), p);
                let is_equal_7 = eq<Real>(ratio_3, Real(0.0));
                let difference_3 = ratio_3 - Real(1.0);
                let chosen_slope = select(select(ratio_3 * pow<Real>(total_now, difference_3), Real(0.0), is_equal_7), div<Real>(div<Real>(Real(1.0), root), Real(2.0)), is_equal_6);
                let product_8 = grad_out_value_2 * chosen_slope;
                let both_3 = bitwise_and<bool>(eq<Real>(grad_out_value_2, Real(0.0)), ne<Real>(product_8, product_8));
                let product_slope = select(div<Real>(difference_3 * pow<Real>(total_now, ratio_3 - Real(2.0)), p), Real(0.0), eq<Real>(difference_3, Real(0.0)));
                let chosen_slope_slope = select(select(product_slope, Real(0.0), is_equal_7), div<Real>(div<Real>(div<Real>(div<Real>(Real(-1.0), root), root), root), Real(4.0)), is_equal_6);
                let chosen_13 = select(fenced(d_d_total_2 * chosen_slope_slope) * grad_out_value_2, Real(0.0), both_3);
                let d_total_5 = select(chosen_13, Real(0.0), bitwise_and<bool>(is_equal_5, ne<Real>(chosen_13, chosen_13)));
                d_total_4 = keep_float(22, d_total_5);
                let chosen_14 = select(d_d_total_2 * chosen_slope, Real(0.0), both_3);
                let d_grad_out_value_4 = select(chosen_14, Real(0.0), bitwise_and<bool>(is_equal_5, ne<Real>(chosen_14, chosen_14)));
                d_grad_out_value_3 = keep_float(23, d_grad_out_value_4);
            }
        }
        add_d_grad_out((batch * P + i) * R + j, d_grad_out_value_3);
        let d_total_6 = keep_float(27, d_total_4);
        for (var m_3 = keep_int(28, Integer(0)); m_3 < M; m_3 = keep_int(28, m_3 + 1)) {
            if pauses(28) { return PAUSED; }
            let gap = load_x1((batch * P + i) * M + m_3) - load_x2((batch * R + j) * M + m_3);
            var d_gap_4 = Real(0.0);
            if eq<Real>(p, Real(2.0)) {
                let d_gap_5 = fenced(Real(2.0) * d_total_6) * gap;
                d_gap_4 = d_gap_5;
            } else {
                if eq<Real>(p, Real(1.0)) {
                    let chosen_15 = select(Real(0.0), Real(1.0), gt<Real>(gap, Real(0.0)));
                    let product_9 = d_total_6 * (chosen_15 - select(Real(0.0), Real(1.0), lt<Real>(gap, Real(0.0))));
                    let d_gap_6 = select(product_9, Real(0.0), bitwise_and<bool>(eq<Real>(d_total_6, Real(0.0)), ne<Real>(product_9, product_9)));
                    d_gap_4 = d_gap_6;
                } else {
                    if bitwise_not<bool>(eq<Real>(p, Real(0.0))) {
                        let chosen_16 = select(Real(0.0), Real(1.0), gt<Real>(gap, Real(0.0)));
                        let product_10 = fenced(d_total_6 * (chosen_16 - select(Real(0.0), Real(1.0), lt<Real>(gap, Real(0.0))))) * p;
                        let chosen_17 = select(product_10 * pow<Real>(abs<Real>(gap), p - Real(1.0)), Real(0.0), eq<Real>(p, Real(0.0)));
                        let chosen_18 = select(Real(0.0), chosen_17, ne<Real>(gap, Real(0.0)));
                        let d_gap_7 = select(chosen_18, Real(0.0), bitwise_and<bool>(eq<Real>(d_total_6, Real(0.0)), ne<Real>(chosen_18, chosen_18)));
                        d_gap_4 = d_gap_7;
                    }
                }
            }
            let d_x2_value_2 = neg<Real>(d_gap_4);
            add_d_x2((batch * R + j) * M + m_3, d_x2_value_2);
            add_d_x1((batch * P + i) * M + m_3, d_gap_4);
        }
    }
    """


@elementwise("Real", x="Real", unit="Real", ord="Real")
def _power_sum_scalar_map() -> str:
    return """
    return pow<Real>(abs<Real>(div<Real>(x, unit)), ord);"""


@elementwise("Real", x="Real", unit="Real")
def _power_sum_scalar_map_ord_is_2() -> str:
    return """
    let ratio = div<Real>(x, unit);
    return ratio * ratio;"""


@elementwise("Real", acc="Real", inverse_ord="Real")
def _power_sum_scalar_finish() -> str:
    return """
    return pow<Real>(acc, inverse_ord);"""


@elementwise("Real", acc="Real")
def _power_sum_scalar_finish_ord_is_2() -> str:
    return """
    return sqrt<Real>(acc);"""


@row_kernel
def normalize__row(
    x: Row[float], max_eps: float, minus_x: float, limit: float, result: Out[float]
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), max_eps))), minus_x), limit)));
    var square_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        square_sum__own = add_term(square_sum__own, fenced(scaled) * fenced(scaled));
    }
    let square_sum = team_sum(team, square_sum__own.x);
    let product = fenced(scale * max_eps);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(maximum<Real>(square_sum, fenced(product) * fenced(product)))));
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        store_result(i, fenced(scaled) * inverse_root);
    }
    """


@row_kernel
def normalize__row_backward(
    grad: Row[float],
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    x_grad: Out[float],
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let scale = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), max_eps))), minus_x), limit)));
    var square_sum__own = Sum();
    var d_inverse_root__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        square_sum__own = add_term(square_sum__own, fenced(scaled) * fenced(scaled));
        d_inverse_root__own = add_term(d_inverse_root__own, load_grad(i) * fenced(scaled));
    }
    let square_sum = team_sum(team, square_sum__own.x);
    let d_inverse_root = team_sum(team, d_inverse_root__own.x);
    let product = fenced(scale * max_eps);
    let product_2 = fenced(product) * fenced(product);
    let inverse_root = fenced(div<Real>(Real(1.0), sqrt<Real>(maximum<Real>(square_sum, product_2))));
    let passed = select(Real(0.0), div<Real>(fenced(fenced(fenced(fenced(fenced(neg<Real>(d_inverse_root) * inverse_root)) * inverse_root)) * inverse_root), Real(2.0)), ge<Real>(square_sum, product_2));
    let product_3 = fenced(Real(2.0) * passed);
    for (var i = team.member; i < team.length; i += params.team) {
        let scaled = fenced(load_x(i) * scale);
        let d_scaled = fenced(fenced(load_grad(i) * inverse_root) + fenced(fenced(product_3) * fenced(scaled)));
        store_x_grad(i, d_scaled * scale);
    }
    """


@row_kernel
def vecdot__row(x: Row[float], y: Row[float], result: OutValue[float]) -> str:
    return """
    var product_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        product_sum__own = add_term(product_sum__own, load_x(i) * load_y(i));
    }
    let product_sum = team_sum(team, product_sum__own.x);
    store_result(product_sum);
    """


@pointwise
def vecdot__row_backward(
    grad: float, x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let product = grad * load_y(i);
        let product_2 = grad * load_x(i);
        store_x_grad(i, product);
        store_y_grad(i, product_2);
    }
    """


@row_kernel
def vector_norm__row(x: Row[float], minus_x: float, limit: float, result: OutValue[float]) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), Real(0.0)))), minus_x), limit)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let ratio = fenced(div<Real>(load_x(i), unit));
        x_sum__own = add_term(x_sum__own, ratio * ratio);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    store_result(sqrt<Real>(x_sum) * unit);
    """


@row_kernel
def vector_norm__row_float16(x: Row[float], result: OutValue[float]) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * load_x(i));
    }
    let x_sum = team_sum(team, x_sum__own.x);
    store_result(sqrt<Real>(x_sum));
    """


@row_kernel
def vector_norm__row_backward(
    grad: float, x: Row[float], minus_x: float, limit: float, x_grad: Out[float]
) -> str:
    return """
    var x_max__own = Real(-inf);
    for (var i = team.member; i < team.length; i += params.team) {
        x_max__own = maximum<Real>(x_max__own, abs<Real>(load_x(i)));
    }
    let x_max = team_max(team, x_max__own);
    let exp2_term = exp2<Real>(neg<Real>(minimum<Real>(maximum<Real>(floor<Real>(log2<Real>(maximum<Real>(maximum<Real>(x_max, Real(0.0)), Real(0.0)))), minus_x), limit)));
    let unit = fenced(div<Real>(Real(1.0), exp2_term));
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        let ratio = fenced(div<Real>(load_x(i), unit));
        x_sum__own = add_term(x_sum__own, ratio * ratio);
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let norm = sqrt<Real>(x_sum) * unit;
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(grad), Real(inf)));
    let is_equal = eq<Real>(grad, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let quotient = div<Real>(load_x(i), chosen);
        let selected = select(quotient, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(quotient), Real(inf)))));
        store_x_grad(i, select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(quotient, Real(0.0)), is_not)) * selected);
    }
    """


@row_kernel
def vector_norm__row_backward_float16(grad: float, x: Row[float], x_grad: Out[float]) -> str:
    return """
    var x_sum__own = Sum();
    for (var i = team.member; i < team.length; i += params.team) {
        x_sum__own = add_term(x_sum__own, load_x(i) * load_x(i));
    }
    let x_sum = team_sum(team, x_sum__own.x);
    let norm = sqrt<Real>(x_sum);
    let chosen = select(norm, Real(inf), eq<Real>(norm, Real(0.0)));
    let is_not = bitwise_not<bool>(lt<Real>(abs<Real>(grad), Real(inf)));
    let is_equal = eq<Real>(grad, Real(0.0));
    for (var i = team.member; i < team.length; i += params.team) {
        let ratio = div<Real>(load_x(i), chosen);
        let selected = select(ratio, Real(0.0), bitwise_and<bool>(is_equal, bitwise_not<bool>(lt<Real>(abs<Real>(ratio), Real(inf)))));
        store_x_grad(i, select(grad, Real(0.0), bitwise_and<bool>(eq<Real>(ratio, Real(0.0)), is_not)) * selected);
    }
    """


class LinalgKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _distances(self, x1: WgpuArray, x2: WgpuArray, p: float) -> WgpuArray:
        work = Loops("distances", [x1, x2])
        batch_shape = x1.shape[:-2]
        items = math.prod(batch_shape)
        P = x1.shape[-2]
        M = x1.shape[-1]
        R = x2.shape[-2]
        x1 = work.read(x1, float, items, P, M)
        x2 = work.read(x2, float, items, R, M)
        out = work.zeros(float, items, P, R)
        _distances__loop.run(work, (items, P, R), p, P, M, R, x1, x2, out)
        return work.result(out, *batch_shape, P, R)

    def _distances__backward(
        self, wanted: Wanted, grad_out: WgpuArray, x1: WgpuArray, x2: WgpuArray, p: float
    ) -> Gradients[WgpuArray]:
        work = Loops("distances", [grad_out, x1, x2])
        batch_shape = x1.shape[:-2]
        items = math.prod(batch_shape)
        P = x1.shape[-2]
        M = x1.shape[-1]
        R = x2.shape[-2]
        grad_out = work.read(grad_out, float, items, P, R)
        x1 = work.read(x1, float, items, P, M)
        x2 = work.read(x2, float, items, R, M)
        x1_grad = work.gradient(wanted[0])
        x2_grad = work.gradient(wanted[1])
        _distances__loop_backward.run(
            work, (items, P, R), p, P, M, R, grad_out, x1, x2, x1_grad, x2_grad
        )
        return work.gradients(x1_grad, x2_grad)

    def _distances__second(
        self,
        wanted: Wanted,
        grad_x1_grad: WgpuArray | None,
        grad_x2_grad: WgpuArray | None,
        grad_out: WgpuArray,
        x1: WgpuArray,
        x2: WgpuArray,
        p: float,
    ) -> Gradients[WgpuArray]:
        work = Loops("distances", [grad_x1_grad, grad_x2_grad, grad_out, x1, x2])
        batch_shape = x1.shape[:-2]
        items = math.prod(batch_shape)
        P = x1.shape[-2]
        M = x1.shape[-1]
        R = x2.shape[-2]
        grad_x1_grad = work.read(grad_x1_grad, float, items, P, M)
        grad_x2_grad = work.read(grad_x2_grad, float, items, R, M)
        grad_out = work.read(grad_out, float, items, P, R)
        x1 = work.read(x1, float, items, P, M)
        x2 = work.read(x2, float, items, R, M)
        d_grad_out = work.gradient(wanted[0])
        d_x1 = work.gradient(wanted[1])
        d_x2 = work.gradient(wanted[2])
        _distances__loop_second.run(
            work,
            (items, P, R),
            p,
            P,
            M,
            R,
            grad_x1_grad,
            grad_x2_grad,
            grad_out,
            x1,
            x2,
            d_grad_out,
            d_x1,
            d_x2,
        )
        return work.gradients(d_grad_out, d_x1, d_x2)

    def _matmul(
        self, a: WgpuArray, b: WgpuArray, transpose_a: bool, transpose_b: bool
    ) -> WgpuArray:
        return matmul(transposed(a) if transpose_a else a, transposed(b) if transpose_b else b)

    def _power_sum(
        self, x: WgpuArray, unit: WgpuArray, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> WgpuArray:
        if ord == 2:
            return fold(
                [x, unit],
                dim,
                keepdim,
                map=Step(_power_sum_scalar_map_ord_is_2),
                combine=Step(addition),
                finish=Step(_power_sum_scalar_finish_ord_is_2),
                init=0,
                commutes=True,
            )
        return fold(
            [x, unit],
            dim,
            keepdim,
            map=Step(_power_sum_scalar_map, ord),
            combine=Step(addition),
            finish=Step(_power_sum_scalar_finish, 1 / ord),
            init=0,
            commutes=True,
        )

    def normalize__forward(
        self, shape: Shape, x: WgpuArray, p: float, dim: tuple[int, ...], eps: float
    ) -> Results[WgpuArray]:
        limit = 1000 if x.dtype == "float64" else 120
        return normalize__row.results(shape, x, max(eps, 0), -limit, limit)

    def normalize__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        p: float,
        dim: tuple[int, ...],
        eps: float,
    ) -> Gradients[WgpuArray]:
        limit = 1000 if x.dtype == "float64" else 120
        return normalize__row_backward.gradients(
            shape, wanted, grads[0], x, max(eps, 0), -limit, limit
        )

    def vecdot__forward(
        self, shape: Shape, x: WgpuArray, y: WgpuArray, dim: int
    ) -> Results[WgpuArray]:
        return vecdot__row.results(shape, x, y)

    def vecdot__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        y: WgpuArray,
        dim: int,
    ) -> Gradients[WgpuArray]:
        return vecdot__row_backward.gradients(shape, wanted, grads[0], x, y)

    def vector_norm__forward(
        self,
        shape: Shape,
        x: WgpuArray,
        ord: float,
        dim: tuple[int, ...],
        keepdim: bool,
        dtype: DType,
    ) -> Results[WgpuArray]:
        if x.dtype == "float16":
            return vector_norm__row_float16.results(shape, x)
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return vector_norm__row.results(shape, x, -limit, limit)

    def vector_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[WgpuArray],
        saved: list[WgpuArray],
        x: WgpuArray,
        ord: float,
        dim: tuple[int, ...],
        keepdim: bool,
        dtype: DType,
    ) -> Gradients[WgpuArray]:
        if x.dtype == "float16":
            return vector_norm__row_backward_float16.gradients(shape, wanted, grads[0], x)
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return vector_norm__row_backward.gradients(shape, wanted, grads[0], x, -limit, limit)
