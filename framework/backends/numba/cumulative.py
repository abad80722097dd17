"""The numba kernels for the cumulative ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.loops.extremes import running_extreme
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, scan
from framework.backends.numba.runtime.jit import Number
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _carry_scalar(total: float, level: float, earlier: float, earlier_level: float) -> float:
    real = type(total)
    gap = earlier_level - level
    exp_gap = vmath.exp(gap)
    chosen = vmath.where(
        (exp_gap == real(0)) & vmath.invert(abs(earlier) < real(math.inf)), real(0), earlier
    )
    selected = vmath.where(
        (earlier == real(0)) & vmath.invert(abs(exp_gap) < real(math.inf)), real(0), exp_gap
    )
    return total + chosen * selected


@elementwise
def _carry_scalar_binary(total: float, level: float, earlier: float, earlier_level: float) -> float:
    real = type(total)
    gap = earlier_level - level
    exp2_gap = vmath.exp2(gap)
    chosen = vmath.where(
        (exp2_gap == real(0)) & vmath.invert(abs(earlier) < real(math.inf)), real(0), earlier
    )
    selected = vmath.where(
        (earlier == real(0)) & vmath.invert(abs(exp2_gap) < real(math.inf)), real(0), exp2_gap
    )
    return total + chosen * selected


@pointwise
def _carry__row_backward(
    columns: Length,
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
) -> None:
    real = type(grad[0])
    for i in range(columns):
        grad_value = grad[i]
        exp_term = vmath.exp(earlier_level[i] - level[i])
        is_equal = exp_term == real(0)
        chosen = vmath.where(
            is_equal & vmath.invert(abs(earlier[i]) < real(math.inf)), real(0), earlier[i]
        )
        is_not = vmath.invert(abs(exp_term) < real(math.inf))
        product = grad_value * (
            chosen * vmath.where((earlier[i] == real(0)) & is_not, real(0), exp_term)
        )
        product_2 = product * binary_term
        selected = vmath.where(
            is_equal & vmath.invert(abs(grad_value) < real(math.inf)), real(0), grad_value
        )
        product_3 = selected * vmath.where((grad_value == real(0)) & is_not, real(0), exp_term)
        product_4 = product * binary_term_2
        total_grad[i] = grad_value
        level_grad[i] = product_2
        earlier_grad[i] = product_3
        earlier_level_grad[i] = product_4


@pointwise
def _carry__row_backward_binary(
    columns: Length,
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
) -> None:
    real = type(grad[0])
    for i in range(columns):
        grad_value = grad[i]
        exp2_term = vmath.exp2(earlier_level[i] - level[i])
        is_equal = exp2_term == real(0)
        chosen = vmath.where(
            is_equal & vmath.invert(abs(earlier[i]) < real(math.inf)), real(0), earlier[i]
        )
        is_not = vmath.invert(abs(exp2_term) < real(math.inf))
        product = grad_value * (
            chosen * vmath.where((earlier[i] == real(0)) & is_not, real(0), exp2_term)
        )
        product_2 = product * binary_term
        selected = vmath.where(
            is_equal & vmath.invert(abs(grad_value) < real(math.inf)), real(0), grad_value
        )
        product_3 = selected * vmath.where((grad_value == real(0)) & is_not, real(0), exp2_term)
        product_4 = product * binary_term_2
        total_grad[i] = grad_value
        level_grad[i] = product_2
        earlier_grad[i] = product_3
        earlier_level_grad[i] = product_4


@elementwise
def _ldexp_scalar(x: float, power: float, minus_x: float, limit: float) -> float:
    real = type(x)
    held = vmath.minimum(vmath.maximum(power, minus_x), limit)
    third = vmath.trunc(held / real(3))
    exp2_third = vmath.exp2(third)
    return x * exp2_third * exp2_third * vmath.exp2(held - real(2) * third)


@pointwise
def _ldexp__row_backward(
    columns: Length,
    grad: Row[float],
    power: Row[float],
    out: Row[float],
    minus_x: float,
    limit: float,
    x_grad: Out[float],
    power_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        held = vmath.minimum(vmath.maximum(power[i], minus_x), limit)
        third = vmath.trunc(held / real(3))
        exp2_third = vmath.exp2(third)
        product = grad[i] * exp2_third * exp2_third * vmath.exp2(held - real(2) * third)
        product_2 = grad[i] * out[i] * real(math.log(2))
        x_grad[i] = product
        power_grad[i] = product_2


@elementwise
def _running_extreme_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return vmath.minimum(lhs, rhs)


@elementwise
def _running_extreme_scalar_combine_largest(lhs: Number, rhs: Number) -> Number:
    return vmath.maximum(lhs, rhs)


@elementwise
def cumprod_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return lhs * rhs


@elementwise
def cumsum_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return lhs + rhs


@elementwise
def logcumsumexp_scalar_combine(lhs: float, rhs: float) -> float:
    real = type(lhs)
    exp_term = vmath.exp(-vmath.where(lhs == rhs, real(0), abs(lhs - rhs)))
    return vmath.maximum(lhs, rhs) + vmath.log1p(exp_term)


class CumulativeKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _carry(
        self, total: Array, level: Array, earlier: Array, earlier_level: Array, binary: bool
    ) -> Array:
        if binary:
            return _carry_scalar_binary(total, level, earlier, earlier_level)
        return _carry_scalar(total, level, earlier, earlier_level)

    def _carry__backward(
        self,
        wanted: Wanted,
        grad: Array,
        level: Array,
        earlier: Array,
        earlier_level: Array,
        binary: bool,
    ) -> Gradients[Array]:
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

    def _ldexp(self, x: Array, power: Array) -> Array:
        return _ldexp_scalar(
            x,
            power,
            -(2400 if x.dtype == "float64" else 300),
            2400 if x.dtype == "float64" else 300,
        )

    def _ldexp__backward(
        self, wanted: Wanted, grad: Array, power: Array, out: Array
    ) -> Gradients[Array]:
        limit = 2400 if grad.dtype == "float64" else 300
        return _ldexp__row_backward.gradients(grad.shape, wanted, grad, power, out, -limit, limit)

    def _running_extreme(self, x: Array, dim: int, largest: bool) -> Array:
        if largest:
            return scan([x], dim, combine=Step(_running_extreme_scalar_combine_largest))
        return scan([x], dim, combine=Step(_running_extreme_scalar_combine))

    def _running_extreme_index(self, x: Array, dim: int, largest: bool) -> Array | None:
        return running_extreme(x, dim, largest)

    def cumprod(self, x: Array, dim: int) -> Array:
        return scan([x], dim, combine=Step(cumprod_scalar_combine))

    def cumsum(self, x: Array, dim: int) -> Array:
        return scan([x], dim, combine=Step(cumsum_scalar_combine))

    def logcumsumexp(self, x: Array, dim: int) -> Array:
        return scan([x], dim, combine=Step(logcumsumexp_scalar_combine))
