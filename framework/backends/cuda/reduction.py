"""The cuda kernels for the reduction ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.rows import pointwise, row_kernel
from framework.backends.rows import Gradients, Kept, Out, Row, Wanted, unreduced
from framework.trait.backend import Backend
from framework.trait.dtypes import kind_of
from framework.trait.kinds import Bool
from framework.trait.shapes import are_rows, is_last_axis, reduced_count


@elementwise("Integer", mask="bool")
def _count_true_scalar_map() -> str:
    return """
    return op::where(mask, Integer(1), Integer(0));"""


@elementwise("Integer", lhs="Integer", rhs="Integer")
def _count_true_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", slope="Real", chosen="bool", ties="Real")
def _extreme_backward_scalar() -> str:
    return """
    return op::where(chosen, slope / ties, op::where(op::bit_and(ties == Real(0.0), slope != Real(0.0)), Real(op::nan()), Real(0.0)));"""


@pointwise
def _extreme_backward__row_backward(
    grad: Row[float],
    slope: Row[float],
    chosen: Row[bool],
    ties: Row[float],
    slope_grad: Out[float],
    ties_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto selected = op::where(chosen[i], op::quotient(grad[i], ties[i]), Real(0.0));
        auto selected_2 = op::where(chosen[i], op::quotient(op::quotient(-grad[i] * slope[i], ties[i]), ties[i]), Real(0.0));
        slope_grad.set(i, selected);
        ties_grad.set(i, selected_2);
    });
    """


@elementwise("Real", x="Real", shrink="Real")
def _mean_scalar_map() -> str:
    return """
    return x * shrink;"""


@elementwise("Real", lhs="Real", rhs="Real")
def _mean_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", acc="Real", scaled_count_shrink="Real")
def _mean_scalar_finish() -> str:
    return """
    return acc / scaled_count_shrink;"""


@elementwise("Real", x="Real", shrink="Real")
def _square_sum_scalar_map() -> str:
    return """
    auto product = x * shrink;
    return product * product;"""


@elementwise("Real", lhs="Real", rhs="Real")
def _square_sum_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", acc="Real", scaled_divisor_shrink="Real")
def _square_sum_scalar_finish() -> str:
    return """
    return acc / scaled_divisor_shrink;"""


@elementwise("Real", grad="Real", x="Real", divisor_term="Real")
def _square_sum_scalar_backward() -> str:
    return """
    auto product = x * divisor_term;
    auto chosen = op::where(op::bit_and(product == Real(0.0), op::bit_not(op::abs(grad) < Real(op::inf()))), Real(0.0), grad);
    auto selected = op::where(op::bit_and(grad == Real(0.0), op::bit_not(op::abs(product) < Real(op::inf()))), Real(0.0), product);
    return chosen * selected;"""


@elementwise("Real", x="Real")
def _unit_scale_scalar_map() -> str:
    return """
    return op::abs(x);"""


@elementwise("Real", lhs="Real", rhs="Real")
def _unit_scale_scalar_combine() -> str:
    return """
    return op::maximum(lhs, rhs);"""


@elementwise("Real", acc="Real", least="Real", minus_x="Real", limit="Real")
def _unit_scale_scalar_finish() -> str:
    return """
    return op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(acc, least))), minus_x), limit));"""


@elementwise("bool", x="Number")
def all_scalar_map() -> str:
    return """
    return bool(x);"""


@elementwise("bool", lhs="bool", rhs="bool")
def all_scalar_combine() -> str:
    return """
    return op::bit_and(lhs, rhs);"""


@elementwise("Number", lhs="Number", rhs="Number")
def amax_scalar_combine() -> str:
    return """
    return op::maximum(lhs, rhs);"""


@row_kernel
def amax__row_backward(grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float]) -> str:
    return """
    Real chosen_sum = 0;
    row.each([&](auto i) {
        auto chosen = x[i] == out[i];
        chosen_sum += op::where(chosen, Real(1.0), Real(0.0));
    });
    chosen_sum = row.sum(chosen_sum);
    auto is_equal = chosen_sum == Real(0.0);
    row.each([&](auto i) {
        auto chosen = x[i] == out[i];
        x_grad.set(i, op::where(chosen, op::quotient(grad[i], chosen_sum), op::where(op::bit_and(is_equal, grad[i] != Real(0.0)), Real(op::nan()), Real(0.0))));
    });
    """


@elementwise("Number", lhs="Number", rhs="Number")
def amin_scalar_combine() -> str:
    return """
    return op::minimum(lhs, rhs);"""


@row_kernel
def amin__row_backward(grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float]) -> str:
    return """
    Real chosen_sum = 0;
    row.each([&](auto i) {
        auto chosen = x[i] == out[i];
        chosen_sum += op::where(chosen, Real(1.0), Real(0.0));
    });
    chosen_sum = row.sum(chosen_sum);
    auto is_equal = chosen_sum == Real(0.0);
    row.each([&](auto i) {
        auto chosen = x[i] == out[i];
        x_grad.set(i, op::where(chosen, op::quotient(grad[i], chosen_sum), op::where(op::bit_and(is_equal, grad[i] != Real(0.0)), Real(op::nan()), Real(0.0))));
    });
    """


@elementwise("bool", x="Number")
def any_scalar_map() -> str:
    return """
    return bool(x);"""


@elementwise("bool", lhs="bool", rhs="bool")
def any_scalar_combine() -> str:
    return """
    return op::bit_or(lhs, rhs);"""


@elementwise("Real", lhs="Real", rhs="Real")
def logsumexp_scalar_combine() -> str:
    return """
    auto exp_term = op::exp(-op::where(lhs == rhs, Real(0.0), op::abs(lhs - rhs)));
    return op::maximum(lhs, rhs) + op::log1p(exp_term);"""


@row_kernel
def logsumexp__row_backward(
    grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float], kept_shares: Kept
) -> str:
    return """
    Real total = 0;
    row.each([&](auto i) {
        auto exp_term = op::exp(op::where(op::bit_and(x[i] == Real(op::inf()), out[i] == Real(op::inf())), Real(0.0), x[i] - out[i]));
        auto shares = op::where(x[i] == Real(-op::inf()), Real(0.0), exp_term);
        kept_shares.set(i, shares);
        total += shares;
    });
    total = row.sum(total);
    auto chosen = op::where(total == Real(0.0), Real(1.0), total);
    row.each([&](auto i) {
        auto shares = kept_shares[i];
        auto ratio = shares / chosen;
        auto selected = op::where(op::bit_and(ratio == Real(0.0), op::bit_not(op::abs(grad[i]) < Real(op::inf()))), Real(0.0), grad[i]);
        auto selected_2 = op::where(op::bit_and(grad[i] == Real(0.0), op::bit_not(op::abs(ratio) < Real(op::inf()))), Real(0.0), ratio);
        x_grad.set(i, selected * selected_2);
    });
    """


@elementwise("Number", lhs="Number", rhs="Number")
def prod_scalar_combine() -> str:
    return """
    return lhs * rhs;"""


@elementwise("Number", lhs="Number", rhs="Number")
def sum_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


class ReductionKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _count_true(self, mask: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold(
            [mask],
            dim,
            keepdim,
            map=Step(_count_true_scalar_map),
            combine=Step(_count_true_scalar_combine),
            init=0,
        )

    def _extreme_backward(
        self, slope: DeviceArray, chosen: DeviceArray, ties: DeviceArray
    ) -> DeviceArray:
        return _extreme_backward_scalar(slope, chosen, ties)

    def _extreme_backward__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        slope: DeviceArray,
        chosen: DeviceArray,
        ties: DeviceArray,
    ) -> Gradients[DeviceArray]:
        return _extreme_backward__row_backward.gradients(
            grad.shape, wanted, grad, slope, chosen, ties
        )

    def _mean(
        self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool, shrink: float
    ) -> DeviceArray:
        count = reduced_count(x.shape, dim)
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_mean_scalar_map, shrink),
            combine=Step(_mean_scalar_combine),
            finish=Step(_mean_scalar_finish, count * shrink),
            init=0,
        )

    def _square_sum(
        self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> DeviceArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_square_sum_scalar_map, shrink),
            combine=Step(_square_sum_scalar_combine),
            finish=Step(_square_sum_scalar_finish, divisor * shrink * shrink),
            init=0,
        )

    def _square_sum__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        dim: tuple[int, ...],
        keepdim: bool,
        divisor: float,
        shrink: float,
    ) -> Gradients[DeviceArray]:
        grad = unreduced(self, grad, wanted, dim)
        return [_square_sum_scalar_backward(grad, x, 2 / divisor if divisor else math.inf)]

    def _unit_scale(
        self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool, least: float
    ) -> DeviceArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_unit_scale_scalar_map),
            combine=Step(_unit_scale_scalar_combine),
            finish=Step(
                _unit_scale_scalar_finish,
                least,
                -(1000 if x.dtype == "float64" else 120),
                1000 if x.dtype == "float64" else 120,
            ),
            init=0,
        )

    def all(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        if kind_of(x.dtype) is Bool:
            return fold([x], dim, keepdim, combine=Step(all_scalar_combine), init=True)
        return fold(
            [x], dim, keepdim, map=Step(all_scalar_map), combine=Step(all_scalar_combine), init=True
        )

    def amax(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold([x], dim, keepdim, combine=Step(amax_scalar_combine))

    def amax__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        out: DeviceArray,
        dim: tuple[int, ...],
        keepdim: bool,
    ) -> Gradients[DeviceArray]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return amax__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def amin(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold([x], dim, keepdim, combine=Step(amin_scalar_combine))

    def amin__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        out: DeviceArray,
        dim: tuple[int, ...],
        keepdim: bool,
    ) -> Gradients[DeviceArray]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return amin__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def any(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        if kind_of(x.dtype) is Bool:
            return fold([x], dim, keepdim, combine=Step(any_scalar_combine), init=False)
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(any_scalar_map),
            combine=Step(any_scalar_combine),
            init=False,
        )

    def logsumexp(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold([x], dim, keepdim, combine=Step(logsumexp_scalar_combine), init=-math.inf)

    def logsumexp__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        x: DeviceArray,
        out: DeviceArray,
        dim: tuple[int, ...],
        keepdim: bool,
    ) -> Gradients[DeviceArray]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return logsumexp__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def prod(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold([x], dim, keepdim, combine=Step(prod_scalar_combine), init=1)

    def sum(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold([x], dim, keepdim, combine=Step(sum_scalar_combine), init=0)
