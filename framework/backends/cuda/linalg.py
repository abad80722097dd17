"""The cuda kernels for the linalg ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels.matmul import matmul, with_bias
from framework.backends.cuda.runtime import views
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.loops import Loops, loop_kernel
from framework.backends.cuda.runtime.rows import ADD, pointwise, row_kernel
from framework.backends.loops import Place, Read, Write
from framework.backends.rows import Gradients, Out, OutValue, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape, working_dtype


@loop_kernel(near=(1,), apart=True)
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
    if (p == Real(op::inf())) {
        Real chosen = Real(0.0);
        if (M > Integer(0)) {
            Real greatest = Real(-op::inf());
            if (!team.share(Integer(0), M, [&](Integer m) {
                greatest = op::maximum(greatest, op::abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m]));
                return true;
            })) return false;
            greatest = team.max(greatest);
            chosen = greatest;
        } else {
            chosen = Real(0.0);
        }
        team.alone([&] { out.set((batch * P + i) * R + j, chosen); });
    } else {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), M, [&](Integer m_2) {
            Real gap = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2];
            Real result = Real(0.0);
            if (p == Real(2.0)) {
                Real result_2 = gap * gap;
                result = result_2;
            } else {
                if (p == Real(1.0)) {
                    Real result_3 = op::abs(gap);
                    result = result_3;
                } else {
                    if (p == Real(0.0)) {
                        Real result_4 = op::where(gap != gap, Real(op::nan()), op::where(gap != Real(0.0), Real(1.0), Real(0.0)));
                        result = result_4;
                    } else {
                        Real result_5 = op::where(gap != Real(0.0), op::pow(op::abs(gap), p), Real(0.0));
                        result = result_5;
                    }
                }
            }
            total += result;
            return true;
        })) return false;
        total = team.add(total);
        Real total_now = total;
        Real result_6 = Real(0.0);
        if (op::bit_or(p == Real(0.0), p == Real(1.0))) {
            result_6 = total_now;
        } else {
            if (total_now == Real(0.0)) {
                result_6 = Real(0.0);
            } else {
                Real result_7 = op::where(p == Real(2.0), op::sqrt(total_now), op::pow(total_now, Real(1.0) / p));
                result_6 = result_7;
            }
        }
        team.alone([&] { out.set((batch * P + i) * R + j, result_6); });
    }
    """


@loop_kernel(near=(1,), apart=True, sums={"x2_grad": (1,), "x1_grad": (2,)})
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
    if (p == Real(op::inf())) {
        Real grad_out_value = grad_out[(batch * P + i) * R + j];
        if (M > Integer(0)) {
            Real greatest = Real(-op::inf());
            if (!team.share(Integer(0), M, [&](Integer m) {
                greatest = op::maximum(greatest, op::abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m]));
                return true;
            })) return false;
            greatest = team.max(greatest);
            Real greatest_now = greatest;
            Real ties = Real(0.0);
            ties = team.split(ties);
            if (!team.share(Integer(0), M, [&](Integer m_2) {
                Real candidate = op::abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]);
                if (candidate == greatest_now) {
                    ties += Real(1.0);
                }
                return true;
            })) return false;
            ties = team.add(ties);
            Real ratio = grad_out_value / ties;
            Real d_tied_total = op::where(op::bit_and(grad_out_value == Real(0.0), ratio != ratio), Real(0.0), ratio);
            if (!team.share(Integer(0), M, [&](Integer m_2) {
                Real difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2];
                Real candidate = op::abs(difference);
                Real d_candidate = Real(0.0);
                if (candidate == greatest_now) {
                    d_candidate = d_tied_total;
                }
                bool is_equal = d_candidate == Real(0.0);
                Real chosen = op::where(difference > Real(0.0), Real(1.0), Real(0.0));
                Real sign = chosen - op::where(difference < Real(0.0), Real(1.0), Real(0.0));
                Real product = d_candidate * sign;
                Real d_x1_value = op::where(op::bit_and(is_equal, product != product), Real(0.0), product);
                Real product_2 = -d_candidate * sign;
                Real d_x2_value = op::where(op::bit_and(is_equal, product_2 != product_2), Real(0.0), product_2);
                x2_grad.add((batch * R + j) * M + m_2, d_x2_value);
                x1_grad.add((batch * P + i) * M + m_2, d_x1_value);
                return true;
            })) return false;
        }
    } else {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), M, [&](Integer m_3) {
            Real gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3];
            Real result = Real(0.0);
            if (p == Real(2.0)) {
                Real result_2 = gap * gap;
                result = result_2;
            } else {
                if (p == Real(1.0)) {
                    Real result_3 = op::abs(gap);
                    result = result_3;
                } else {
                    if (p == Real(0.0)) {
                        Real result_4 = op::where(gap != gap, Real(op::nan()), op::where(gap != Real(0.0), Real(1.0), Real(0.0)));
                        result = result_4;
                    } else {
                        Real result_5 = op::where(gap != Real(0.0), op::pow(op::abs(gap), p), Real(0.0));
                        result = result_5;
                    }
                }
            }
            total += result;
            return true;
        })) return false;
        total = team.add(total);
        Real total_now = total;
        Real d_total = Real(0.0);
        Real grad_out_value_2 = grad_out[(batch * P + i) * R + j];
        if (op::bit_or(p == Real(0.0), p == Real(1.0))) {
            d_total = grad_out_value_2;
        } else {
            if (op::bit_not(total_now == Real(0.0))) {
                Real ratio_2 = Real(1.0) / p;
                Real power_slope = op::where(ratio_2 == Real(0.0), Real(0.0), ratio_2 * op::pow(total_now, ratio_2 - Real(1.0)));
                Real product_3 = grad_out_value_2 * op::where(p == Real(2.0), Real(1.0) / op::sqrt(total_now) / Real(2.0), power_slope);
                Real d_total_2 = op::where(op::bit_and(grad_out_value_2 == Real(0.0), product_3 != product_3), Real(0.0), product_3);
                d_total = d_total_2;
            }
        }
        Real d_total_3 = d_total;
        if (!team.share(Integer(0), M, [&](Integer m_3) {
            Real gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3];
            Real d_gap = Real(0.0);
            if (p == Real(2.0)) {
                Real d_gap_2 = Real(2.0) * d_total_3 * gap;
                d_gap = d_gap_2;
            } else {
                if (p == Real(1.0)) {
                    Real chosen_2 = op::where(gap > Real(0.0), Real(1.0), Real(0.0));
                    Real product_4 = d_total_3 * (chosen_2 - op::where(gap < Real(0.0), Real(1.0), Real(0.0)));
                    Real d_gap_3 = op::where(op::bit_and(d_total_3 == Real(0.0), product_4 != product_4), Real(0.0), product_4);
                    d_gap = d_gap_3;
                } else {
                    if (op::bit_not(p == Real(0.0))) {
                        Real chosen_3 = op::where(gap > Real(0.0), Real(1.0), Real(0.0));
                        Real product_5 = d_total_3 * (chosen_3 - op::where(gap < Real(0.0), Real(1.0), Real(0.0))) * p;
                        Real chosen_4 = op::where(p == Real(0.0), Real(0.0), product_5 * op::pow(op::abs(gap), p - Real(1.0)));
                        Real chosen_5 = op::where(gap != Real(0.0), chosen_4, Real(0.0));
                        Real d_gap_4 = op::where(op::bit_and(d_total_3 == Real(0.0), chosen_5 != chosen_5), Real(0.0), chosen_5);
                        d_gap = d_gap_4;
                    }
                }
            }
            Real d_x2_value_2 = -d_gap;
            x2_grad.add((batch * R + j) * M + m_3, d_x2_value_2);
            x1_grad.add((batch * P + i) * M + m_3, d_gap);
            return true;
        })) return false;
    }
    """


@loop_kernel(near=(1,), apart=True, sums={"d_x2": (1,), "d_x1": (2,)})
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
    if (p == Real(op::inf())) {
        Real grad_out_value = grad_out[(batch * P + i) * R + j];
        Real d_grad_out_value = Real(0.0);
        if (M > Integer(0)) {
            Real greatest = Real(-op::inf());
            if (!team.share(Integer(0), M, [&](Integer m) {
                greatest = op::maximum(greatest, op::abs(x1[(batch * P + i) * M + m] - x2[(batch * R + j) * M + m]));
                return true;
            })) return false;
            greatest = team.max(greatest);
            Real greatest_now = greatest;
            Real ties = Real(0.0);
            ties = team.split(ties);
            if (!team.share(Integer(0), M, [&](Integer m_2) {
                Real candidate = op::abs(x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2]);
                if (candidate == greatest_now) {
                    ties += Real(1.0);
                }
                return true;
            })) return false;
            ties = team.add(ties);
            Real ratio = grad_out_value / ties;
            bool both = op::bit_and(grad_out_value == Real(0.0), ratio != ratio);
            Real d_tied_total = op::where(both, Real(0.0), ratio);
            Real d_d_tied_total = Real(0.0);
            d_d_tied_total = team.split(d_d_tied_total);
            if (!team.share(Integer(0), M, [&](Integer m_2) {
                Real difference = x1[(batch * P + i) * M + m_2] - x2[(batch * R + j) * M + m_2];
                Real candidate = op::abs(difference);
                Real d_candidate = Real(0.0);
                bool is_equal = candidate == greatest_now;
                if (is_equal) {
                    d_candidate = d_tied_total;
                }
                Real grad_x1_grad_value = grad_x1_grad[(batch * P + i) * M + m_2];
                Real grad_x2_grad_value = grad_x2_grad[(batch * R + j) * M + m_2];
                bool is_equal_2 = d_candidate == Real(0.0);
                Real chosen = op::where(difference > Real(0.0), Real(1.0), Real(0.0));
                Real sign = chosen - op::where(difference < Real(0.0), Real(1.0), Real(0.0));
                Real product = -d_candidate * sign;
                Real chosen_2 = op::where(op::bit_and(is_equal_2, product != product), Real(0.0), -grad_x2_grad_value * sign);
                Real d_d_candidate = op::where(op::bit_and(grad_x2_grad_value == Real(0.0), chosen_2 != chosen_2), Real(0.0), chosen_2);
                Real product_2 = d_candidate * sign;
                Real chosen_3 = op::where(op::bit_and(is_equal_2, product_2 != product_2), Real(0.0), grad_x1_grad_value * sign);
                Real d_d_candidate_2 = d_d_candidate + op::where(op::bit_and(grad_x1_grad_value == Real(0.0), chosen_3 != chosen_3), Real(0.0), chosen_3);
                if (is_equal) {
                    d_d_tied_total += d_d_candidate_2;
                }
                return true;
            })) return false;
            d_d_tied_total = team.add(d_d_tied_total);
            Real chosen_4 = op::where(both, Real(0.0), d_d_tied_total / ties);
            Real d_grad_out_value_2 = op::where(op::bit_and(d_d_tied_total == Real(0.0), chosen_4 != chosen_4), Real(0.0), chosen_4);
            d_grad_out_value = d_grad_out_value_2;
        }
        team.alone([&] { d_grad_out.add((batch * P + i) * R + j, d_grad_out_value); });
    } else {
        Real total = Real(0.0);
        total = team.split(total);
        if (!team.share(Integer(0), M, [&](Integer m_3) {
            Real gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3];
            Real result = Real(0.0);
            if (p == Real(2.0)) {
                Real result_2 = gap * gap;
                result = result_2;
            } else {
                if (p == Real(1.0)) {
                    Real result_3 = op::abs(gap);
                    result = result_3;
                } else {
                    if (p == Real(0.0)) {
                        Real result_4 = op::where(gap != gap, Real(op::nan()), op::where(gap != Real(0.0), Real(1.0), Real(0.0)));
                        result = result_4;
                    } else {
                        Real result_5 = op::where(gap != Real(0.0), op::pow(op::abs(gap), p), Real(0.0));
                        result = result_5;
                    }
                }
            }
            total += result;
            return true;
        })) return false;
        total = team.add(total);
        Real total_now = total;
        Real d_total = Real(0.0);
        Real grad_out_value_2 = grad_out[(batch * P + i) * R + j];
        bool either = op::bit_or(p == Real(0.0), p == Real(1.0));
        if (either) {
            d_total = grad_out_value_2;
        } else {
            if (op::bit_not(total_now == Real(0.0))) {
                Real ratio_2 = Real(1.0) / p;
                Real power_slope = op::where(ratio_2 == Real(0.0), Real(0.0), ratio_2 * op::pow(total_now, ratio_2 - Real(1.0)));
                Real product_3 = grad_out_value_2 * op::where(p == Real(2.0), Real(1.0) / op::sqrt(total_now) / Real(2.0), power_slope);
                Real d_total_2 = op::where(op::bit_and(grad_out_value_2 == Real(0.0), product_3 != product_3), Real(0.0), product_3);
                d_total = d_total_2;
            }
        }
        Real d_total_3 = d_total;
        Real d_total_4 = Real(0.0);
        Real d_grad_out_value_3 = Real(0.0);
        Real d_d_total = Real(0.0);
        d_d_total = team.split(d_d_total);
        if (!team.share(Integer(0), M, [&](Integer m_3) {
            Real gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3];
            Real d_gap = Real(0.0);
            Real d_d_gap = grad_x1_grad[(batch * P + i) * M + m_3] + -grad_x2_grad[(batch * R + j) * M + m_3];
            if (p == Real(2.0)) {
                Real product_4 = Real(2.0) * d_d_gap;
                Real d_gap_2 = product_4 * d_total_3;
                d_gap = d_gap_2;
                d_d_total += product_4 * gap;
            } else {
                if (p == Real(1.0)) {
                    Real chosen_5 = op::where(gap > Real(0.0), Real(1.0), Real(0.0));
                    Real sign_2 = chosen_5 - op::where(gap < Real(0.0), Real(1.0), Real(0.0));
                    Real product_5 = d_total_3 * sign_2;
                    Real chosen_6 = op::where(op::bit_and(d_total_3 == Real(0.0), product_5 != product_5), Real(0.0), d_d_gap * sign_2);
                    d_d_total += op::where(op::bit_and(d_d_gap == Real(0.0), chosen_6 != chosen_6), Real(0.0), chosen_6);
                } else {
                    if (op::bit_not(p == Real(0.0))) {
                        bool is_equal_3 = d_d_gap == Real(0.0);
                        bool differs = gap != Real(0.0);
                        bool is_equal_4 = p == Real(0.0);
                        Real chosen_7 = op::where(gap > Real(0.0), Real(1.0), Real(0.0));
                        Real sign_3 = chosen_7 - op::where(gap < Real(0.0), Real(1.0), Real(0.0));
                        Real magnitude = op::abs(gap);
                        Real difference_2 = p - Real(1.0);
                        Real power = op::pow(magnitude, difference_2);
                        Real chosen_8 = op::where(differs, op::where(is_equal_4, Real(0.0), d_total_3 * sign_3 * p * power), Real(0.0));
                        bool both_2 = op::bit_and(d_total_3 == Real(0.0), chosen_8 != chosen_8);
                        Real product_6 = d_d_gap * sign_3;
                        Real product_7 = product_6 * difference_2 * op::pow(magnitude, p - Real(2.0)) * d_total_3 * sign_3 * p;
                        Real chosen_9 = op::where(differs, op::where(is_equal_4, Real(0.0), op::where(difference_2 == Real(0.0), Real(0.0), product_7)), Real(0.0));
                        Real chosen_10 = op::where(both_2, Real(0.0), chosen_9);
                        Real d_gap_3 = op::where(op::bit_and(is_equal_3, chosen_10 != chosen_10), Real(0.0), chosen_10);
                        d_gap = d_gap_3;
                        Real chosen_11 = op::where(differs, op::where(is_equal_4, Real(0.0), product_6 * p * power), Real(0.0));
                        Real chosen_12 = op::where(both_2, Real(0.0), chosen_11);
                        d_d_total += op::where(op::bit_and(is_equal_3, chosen_12 != chosen_12), Real(0.0), chosen_12);
                    }
                }
            }
            Real d_x2_value = -d_gap;
            d_x2.add((batch * R + j) * M + m_3, d_x2_value);
            d_x1.add((batch * P + i) * M + m_3, d_gap);
            return true;
        })) return false;
        d_d_total = team.add(d_d_total);
        Real d_d_total_2 = d_d_total;
        if (either) {
            d_grad_out_value_3 = d_d_total_2;
        } else {
            if (op::bit_not(total_now == Real(0.0))) {
                bool is_equal_5 = d_d_total_2 == Real(0.0);
                bool is_equal_6 = p == Real(2.0);
                Real root = op::sqrt(total_now);
                Real ratio_3 = Real(1.0) / p;
                bool is_equal_7 = ratio_3 == Real(0.0);
                Real difference_3 = ratio_3 - Real(1.0);
                Real chosen_slope = op::where(is_equal_6, Real(1.0) / root / Real(2.0), op::where(is_equal_7, Real(0.0), ratio_3 * op::pow(total_now, difference_3)));
                Real product_8 = grad_out_value_2 * chosen_slope;
                bool both_3 = op::bit_and(grad_out_value_2 == Real(0.0), product_8 != product_8);
                Real product_slope = op::where(difference_3 == Real(0.0), Real(0.0), difference_3 * op::pow(total_now, ratio_3 - Real(2.0)) / p);
                Real chosen_slope_slope = op::where(is_equal_6, Real(-1.0) / root / root / root / Real(4.0), op::where(is_equal_7, Real(0.0), product_slope));
                Real chosen_13 = op::where(both_3, Real(0.0), d_d_total_2 * chosen_slope_slope * grad_out_value_2);
                Real d_total_5 = op::where(op::bit_and(is_equal_5, chosen_13 != chosen_13), Real(0.0), chosen_13);
                d_total_4 = d_total_5;
                Real chosen_14 = op::where(both_3, Real(0.0), d_d_total_2 * chosen_slope);
                Real d_grad_out_value_4 = op::where(op::bit_and(is_equal_5, chosen_14 != chosen_14), Real(0.0), chosen_14);
                d_grad_out_value_3 = d_grad_out_value_4;
            }
        }
        team.alone([&] { d_grad_out.add((batch * P + i) * R + j, d_grad_out_value_3); });
        Real d_total_6 = d_total_4;
        if (!team.share(Integer(0), M, [&](Integer m_3) {
            Real gap = x1[(batch * P + i) * M + m_3] - x2[(batch * R + j) * M + m_3];
            Real d_gap_4 = Real(0.0);
            if (p == Real(2.0)) {
                Real d_gap_5 = Real(2.0) * d_total_6 * gap;
                d_gap_4 = d_gap_5;
            } else {
                if (p == Real(1.0)) {
                    Real chosen_15 = op::where(gap > Real(0.0), Real(1.0), Real(0.0));
                    Real product_9 = d_total_6 * (chosen_15 - op::where(gap < Real(0.0), Real(1.0), Real(0.0)));
                    Real d_gap_6 = op::where(op::bit_and(d_total_6 == Real(0.0), product_9 != product_9), Real(0.0), product_9);
                    d_gap_4 = d_gap_6;
                } else {
                    if (op::bit_not(p == Real(0.0))) {
                        Real chosen_16 = op::where(gap > Real(0.0), Real(1.0), Real(0.0));
                        Real product_10 = d_total_6 * (chosen_16 - op::where(gap < Real(0.0), Real(1.0), Real(0.0))) * p;
                        Real chosen_17 = op::where(p == Real(0.0), Real(0.0), product_10 * op::pow(op::abs(gap), p - Real(1.0)));
                        Real chosen_18 = op::where(gap != Real(0.0), chosen_17, Real(0.0));
                        Real d_gap_7 = op::where(op::bit_and(d_total_6 == Real(0.0), chosen_18 != chosen_18), Real(0.0), chosen_18);
                        d_gap_4 = d_gap_7;
                    }
                }
            }
            Real d_x2_value_2 = -d_gap_4;
            d_x2.add((batch * R + j) * M + m_3, d_x2_value_2);
            d_x1.add((batch * P + i) * M + m_3, d_gap_4);
            return true;
        })) return false;
    }
    """


@elementwise("Real", x="Real", unit="Real", ord="Real")
def _power_sum_scalar_map() -> str:
    return """
    return op::pow(op::abs(x / unit), ord);"""


@elementwise("Real", x="Real", unit="Real")
def _power_sum_scalar_map_ord_is_2() -> str:
    return """
    auto ratio = x / unit;
    return ratio * ratio;"""


@elementwise("Real", lhs="Real", rhs="Real")
def _power_sum_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", acc="Real", inverse_ord="Real")
def _power_sum_scalar_finish() -> str:
    return """
    return op::pow(acc, inverse_ord);"""


@elementwise("Real", acc="Real")
def _power_sum_scalar_finish_ord_is_2() -> str:
    return """
    return op::sqrt(acc);"""


@row_kernel
def normalize__row(
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    result: Out[float],
    saved_square_sum: Saved[float],
    saved_x_max: Saved[float],
) -> str:
    return """
    Real x_max = -op::inf();
    row.each([&](auto i) {
        x_max = op::maximum(x_max, op::abs(x[i]));
    });
    x_max = row.max(x_max);
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), max_eps))), minus_x), limit));
    Real square_sum = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        square_sum += scaled * scaled;
    });
    square_sum = row.sum(square_sum);
    auto product = scale * max_eps;
    auto inverse_root = Real(1.0) / op::sqrt(op::maximum(square_sum, product * product));
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        result.set(i, scaled * inverse_root);
    });
    saved_square_sum.set(square_sum);
    saved_x_max.set(x_max);
    """


@row_kernel
def normalize__row_backward(
    grad: Row[float],
    x: Row[float],
    square_sum: float,
    x_max: float,
    max_eps: float,
    minus_x: float,
    limit: float,
    x_grad: Out[float],
) -> str:
    return """
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), max_eps))), minus_x), limit));
    Real d_inverse_root = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        d_inverse_root += grad[i] * scaled;
    });
    d_inverse_root = row.sum(d_inverse_root);
    auto product = scale * max_eps;
    auto product_2 = product * product;
    auto inverse_root = op::quotient(Real(1.0), op::sqrt(op::maximum(square_sum, product_2)));
    auto passed = op::where(square_sum >= product_2, op::quotient(-d_inverse_root * inverse_root * inverse_root * inverse_root, Real(2.0)), Real(0.0));
    auto product_3 = Real(2.0) * passed;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        auto d_scaled = grad[i] * inverse_root + product_3 * scaled;
        x_grad.set(i, d_scaled * scale);
    });
    """


@row_kernel
def vecdot__row(x: Row[float], y: Row[float], result: OutValue[float]) -> str:
    return """
    Real product_sum = 0;
    row.each([&](auto i) {
        product_sum += x[i] * y[i];
    });
    product_sum = row.sum(product_sum);
    result.set(product_sum);
    """


@pointwise
def vecdot__row_backward(
    grad: float, x: Row[float], y: Row[float], x_grad: Out[float], y_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto product = grad * y[i];
        auto product_2 = grad * x[i];
        x_grad.set(i, product);
        y_grad.set(i, product_2);
    });
    """


@row_kernel
def vector_norm__row(
    x: Row[float], minus_x: float, limit: float, result: OutValue[float], saved_norm: Saved[float]
) -> str:
    return """
    Real x_max = -op::inf();
    row.each([&](auto i) {
        x_max = op::maximum(x_max, op::abs(x[i]));
    });
    x_max = row.max(x_max);
    auto exp2_term = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), Real(0.0)))), minus_x), limit));
    auto unit = Real(1.0) / exp2_term;
    Real x_sum = 0;
    row.each([&](auto i) {
        auto ratio = x[i] / unit;
        x_sum += ratio * ratio;
    });
    x_sum = row.sum(x_sum);
    auto norm = op::sqrt(x_sum) * unit;
    result.set(norm);
    saved_norm.set(norm);
    """


@row_kernel
def vector_norm__row_float16(
    x: Row[float], result: OutValue[float], saved_norm: Saved[float]
) -> str:
    return """
    Real x_sum = 0;
    row.each([&](auto i) {
        x_sum += x[i] * x[i];
    });
    x_sum = row.sum(x_sum);
    auto norm = op::sqrt(x_sum);
    result.set(norm);
    saved_norm.set(norm);
    """


@pointwise
def vector_norm__row_backward(grad: float, x: Row[float], norm: float, x_grad: Out[float]) -> str:
    return """
    auto chosen = op::where(norm == Real(0.0), Real(op::inf()), norm);
    auto is_not = op::bit_not(op::abs(grad) < Real(op::inf()));
    auto is_equal = grad == Real(0.0);
    row.each([&](auto i) {
        auto ratio = x[i] / chosen;
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(ratio) < Real(op::inf()))), Real(0.0), ratio);
        x_grad.set(i, op::where(op::bit_and(ratio == Real(0.0), is_not), Real(0.0), grad) * selected);
    });
    """


class LinalgKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _bias_backward(self, slope: DeviceArray) -> DeviceArray | None:
        return fold([slope], tuple(range(slope.ndim - 1)), False, ADD, init=0)

    def _distances(self, x1: DeviceArray, x2: DeviceArray, p: float) -> DeviceArray:
        work = Loops("distances", [x1, x2])
        batch_shape = x1.shape[:-2]
        items = math.prod(batch_shape)
        P = x1.shape[-2]
        M = x1.shape[-1]
        R = x2.shape[-2]
        x1 = work.read(x1, float, items, P, M)
        x2 = work.read(x2, float, items, R, M)
        out = work.zeros(float, items, P, R)
        _distances__loop.run(work, (items, P, R), p, P, M, R, x1, x2, out, width=M)
        return work.result(out, *batch_shape, P, R)

    def _distances__backward(
        self, wanted: Wanted, grad_out: DeviceArray, x1: DeviceArray, x2: DeviceArray, p: float
    ) -> Gradients[DeviceArray]:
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
            work, (items, P, R), p, P, M, R, grad_out, x1, x2, x1_grad, x2_grad, width=M
        )
        return work.gradients(x1_grad, x2_grad)

    def _distances__second(
        self,
        wanted: Wanted,
        grad_x1_grad: DeviceArray | None,
        grad_x2_grad: DeviceArray | None,
        grad_out: DeviceArray,
        x1: DeviceArray,
        x2: DeviceArray,
        p: float,
    ) -> Gradients[DeviceArray]:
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
            width=M,
        )
        return work.gradients(d_grad_out, d_x1, d_x2)

    def _matmul(
        self, a: DeviceArray, b: DeviceArray, transpose_a: bool, transpose_b: bool
    ) -> DeviceArray:
        return matmul(a, b, transpose_a, transpose_b)

    def _power_sum(
        self, x: DeviceArray, unit: DeviceArray, ord: float, dim: tuple[int, ...], keepdim: bool
    ) -> DeviceArray:
        if ord == 2:
            return fold(
                [x, unit],
                dim,
                keepdim,
                map=Step(_power_sum_scalar_map_ord_is_2),
                combine=Step(_power_sum_scalar_combine),
                finish=Step(_power_sum_scalar_finish_ord_is_2),
                init=0,
            )
        return fold(
            [x, unit],
            dim,
            keepdim,
            map=Step(_power_sum_scalar_map, ord),
            combine=Step(_power_sum_scalar_combine),
            finish=Step(_power_sum_scalar_finish, 1 / ord),
            init=0,
        )

    def linear(
        self, x: DeviceArray, weight: DeviceArray, bias: DeviceArray | None
    ) -> DeviceArray | None:
        if weight.ndim == 1:
            return None
        rows = views.reshape(x, (math.prod(x.shape[:-1]), x.shape[-1]))
        shape = (*x.shape[:-1], weight.shape[0])
        if bias is not None and (whole := with_bias(rows, weight, bias)):
            return views.reshape(whole, shape)
        out = views.reshape(matmul(rows, weight, False, True), shape)
        return out if bias is None else self._add(out, bias)

    def normalize__forward(
        self, shape: Shape, x: DeviceArray, p: float, dim: tuple[int, ...], eps: float
    ) -> Results[DeviceArray]:
        limit = 1000 if x.dtype == "float64" else 120
        return normalize__row.results(shape, x, max(eps, 0), -limit, limit)

    def normalize__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        p: float,
        dim: tuple[int, ...],
        eps: float,
    ) -> Gradients[DeviceArray]:
        limit = 1000 if x.dtype == "float64" else 120
        return normalize__row_backward.gradients(
            shape, wanted, grads[0], x, saved[0], saved[1], max(eps, 0), -limit, limit
        )

    def vecdot__forward(
        self, shape: Shape, x: DeviceArray, y: DeviceArray, dim: int
    ) -> Results[DeviceArray]:
        return vecdot__row.results(shape, x, y)

    def vecdot__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        y: DeviceArray,
        dim: int,
    ) -> Gradients[DeviceArray]:
        return vecdot__row_backward.gradients(shape, wanted, grads[0], x, y)

    def vector_norm__forward(
        self,
        shape: Shape,
        x: DeviceArray,
        ord: float,
        dim: tuple[int, ...],
        keepdim: bool,
        dtype: DType,
    ) -> Results[DeviceArray]:
        if x.dtype == "float16":
            return vector_norm__row_float16.results(shape, x)
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return vector_norm__row.results(shape, x, -limit, limit)

    def vector_norm__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        ord: float,
        dim: tuple[int, ...],
        keepdim: bool,
        dtype: DType,
    ) -> Gradients[DeviceArray]:
        return vector_norm__row_backward.gradients(shape, wanted, grads[0], x, saved[0])
