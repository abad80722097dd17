"""The cuda kernels for the cumulative ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.folds import Step, scan
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Real", total="Real", level="Real", earlier="Real", earlier_level="Real")
def _carry_scalar() -> str:
    return """
    auto gap = earlier_level - level;
    auto exp_gap = op::exp(gap);
    auto chosen = op::where(op::bit_and(exp_gap == Real(0.0), op::bit_not(op::abs(earlier) < Real(op::inf()))), Real(0.0), earlier);
    auto selected = op::where(op::bit_and(earlier == Real(0.0), op::bit_not(op::abs(exp_gap) < Real(op::inf()))), Real(0.0), exp_gap);
    return total + chosen * selected;"""


@elementwise("Real", total="Real", level="Real", earlier="Real", earlier_level="Real")
def _carry_scalar_binary() -> str:
    return """
    auto gap = earlier_level - level;
    auto exp2_gap = op::exp2(gap);
    auto chosen = op::where(op::bit_and(exp2_gap == Real(0.0), op::bit_not(op::abs(earlier) < Real(op::inf()))), Real(0.0), earlier);
    auto selected = op::where(op::bit_and(earlier == Real(0.0), op::bit_not(op::abs(exp2_gap) < Real(op::inf()))), Real(0.0), exp2_gap);
    return total + chosen * selected;"""


@pointwise
def _carry__row_backward(
    grad: Row[float],
    level: Row[float],
    earlier: Row[float],
    earlier_level: Row[float],
    binary_term: float,
    binary_term_2: float,
    total_grad: Out[float],
    level_grad: Out[float],
    earlier_grad: Out[float],
    earlier_level_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto grad_value = grad[i];
        auto exp_term = op::exp(earlier_level[i] - level[i]);
        auto is_equal = exp_term == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(earlier[i]) < Real(op::inf()))), Real(0.0), earlier[i]);
        auto is_not = op::bit_not(op::abs(exp_term) < Real(op::inf()));
        auto product = grad_value * (chosen * op::where(op::bit_and(earlier[i] == Real(0.0), is_not), Real(0.0), exp_term));
        auto product_2 = product * binary_term;
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(grad_value) < Real(op::inf()))), Real(0.0), grad_value);
        auto product_3 = selected * op::where(op::bit_and(grad_value == Real(0.0), is_not), Real(0.0), exp_term);
        auto product_4 = product * binary_term_2;
        total_grad.set(i, grad_value);
        level_grad.set(i, product_2);
        earlier_grad.set(i, product_3);
        earlier_level_grad.set(i, product_4);
    });
    """


@pointwise
def _carry__row_backward_binary(
    grad: Row[float],
    level: Row[float],
    earlier: Row[float],
    earlier_level: Row[float],
    binary_term: float,
    binary_term_2: float,
    total_grad: Out[float],
    level_grad: Out[float],
    earlier_grad: Out[float],
    earlier_level_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto grad_value = grad[i];
        auto exp2_term = op::exp2(earlier_level[i] - level[i]);
        auto is_equal = exp2_term == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(earlier[i]) < Real(op::inf()))), Real(0.0), earlier[i]);
        auto is_not = op::bit_not(op::abs(exp2_term) < Real(op::inf()));
        auto product = grad_value * (chosen * op::where(op::bit_and(earlier[i] == Real(0.0), is_not), Real(0.0), exp2_term));
        auto product_2 = product * binary_term;
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(grad_value) < Real(op::inf()))), Real(0.0), grad_value);
        auto product_3 = selected * op::where(op::bit_and(grad_value == Real(0.0), is_not), Real(0.0), exp2_term);
        auto product_4 = product * binary_term_2;
        total_grad.set(i, grad_value);
        level_grad.set(i, product_2);
        earlier_grad.set(i, product_3);
        earlier_level_grad.set(i, product_4);
    });
    """


@elementwise("Real", x="Real", power="Real", minus_x="Real", limit="Real")
def _ldexp_scalar() -> str:
    return """
    auto held = op::minimum(op::maximum(power, minus_x), limit);
    auto third = op::trunc(held / Real(3.0));
    auto exp2_third = op::exp2(third);
    return x * exp2_third * exp2_third * op::exp2(held - Real(2.0) * third);"""


@pointwise
def _ldexp__row_backward(
    grad: Row[float],
    power: Row[float],
    out: Row[float],
    minus_x: float,
    limit: float,
    x_grad: Out[float],
    power_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto held = op::minimum(op::maximum(power[i], minus_x), limit);
        auto third = op::trunc(held / Real(3.0));
        auto exp2_third = op::exp2(third);
        auto product = grad[i] * exp2_third * exp2_third * op::exp2(held - Real(2.0) * third);
        auto product_2 = grad[i] * out[i] * Real(0.6931471805599453);
        x_grad.set(i, product);
        power_grad.set(i, product_2);
    });
    """


@elementwise("Number", lhs="Number", rhs="Number")
def _running_extreme_scalar_combine() -> str:
    return """
    return op::minimum(lhs, rhs);"""


@elementwise("Number", lhs="Number", rhs="Number")
def _running_extreme_scalar_combine_largest() -> str:
    return """
    return op::maximum(lhs, rhs);"""


@elementwise("Number", lhs="Number", rhs="Number")
def cumprod_scalar_combine() -> str:
    return """
    return lhs * rhs;"""


@elementwise("Number", lhs="Number", rhs="Number")
def cumsum_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", lhs="Real", rhs="Real")
def logcumsumexp_scalar_combine() -> str:
    return """
    auto exp_term = op::exp(-op::where(lhs == rhs, Real(0.0), op::abs(lhs - rhs)));
    return op::maximum(lhs, rhs) + op::log1p(exp_term);"""


class CumulativeKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _carry(
        self,
        total: DeviceArray,
        level: DeviceArray,
        earlier: DeviceArray,
        earlier_level: DeviceArray,
        binary: bool,
    ) -> DeviceArray:
        if binary:
            return _carry_scalar_binary(total, level, earlier, earlier_level)
        return _carry_scalar(total, level, earlier, earlier_level)

    def _carry__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        level: DeviceArray,
        earlier: DeviceArray,
        earlier_level: DeviceArray,
        binary: bool,
    ) -> Gradients[DeviceArray]:
        if binary:
            return _carry__row_backward_binary.gradients(
                grad.shape,
                wanted,
                grad,
                level,
                earlier,
                earlier_level,
                -math.log(2) if binary else -1,
                math.log(2) if binary else 1,
                copies={0: 0},
            )
        return _carry__row_backward.gradients(
            grad.shape,
            wanted,
            grad,
            level,
            earlier,
            earlier_level,
            -math.log(2) if binary else -1,
            math.log(2) if binary else 1,
            copies={0: 0},
        )

    def _ldexp(self, x: DeviceArray, power: DeviceArray) -> DeviceArray:
        return _ldexp_scalar(
            x,
            power,
            -(2400 if x.dtype == "float64" else 300),
            2400 if x.dtype == "float64" else 300,
        )

    def _ldexp__backward(
        self, wanted: Wanted, grad: DeviceArray, power: DeviceArray, out: DeviceArray
    ) -> Gradients[DeviceArray]:
        limit = 2400 if grad.dtype == "float64" else 300
        return _ldexp__row_backward.gradients(grad.shape, wanted, grad, power, out, -limit, limit)

    def _running_extreme(self, x: DeviceArray, dim: int, largest: bool) -> DeviceArray:
        if largest:
            return scan([x], dim, combine=Step(_running_extreme_scalar_combine_largest))
        return scan([x], dim, combine=Step(_running_extreme_scalar_combine))

    def cumprod(self, x: DeviceArray, dim: int) -> DeviceArray:
        return scan([x], dim, combine=Step(cumprod_scalar_combine))

    def cumsum(self, x: DeviceArray, dim: int) -> DeviceArray:
        return scan([x], dim, combine=Step(cumsum_scalar_combine))

    def logcumsumexp(self, x: DeviceArray, dim: int) -> DeviceArray:
        return scan([x], dim, combine=Step(logcumsumexp_scalar_combine))
