"""The numba kernels for the reduction ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.loops.extremes import first_extreme
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.folds import Step, fold
from framework.backends.numba.runtime.jit import Number
from framework.backends.numba.runtime.rows import pointwise, row_kernel
from framework.backends.rows import Gradients, Kept, Length, Out, Row, Wanted, unreduced
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, kind_of
from framework.trait.kinds import Bool
from framework.trait.shapes import are_rows, is_last_axis, reduced_count


@elementwise
def _count_true_scalar_map(mask: bool) -> int:
    return vmath.where(mask, vmath.int64(1), vmath.int64(0))


@elementwise
def _count_true_scalar_combine(lhs: int, rhs: int) -> int:
    return lhs + rhs


@elementwise
def _extreme_backward_scalar(slope: float, chosen: bool, ties: float) -> float:
    real = type(slope)
    return vmath.where(
        chosen,
        slope / ties,
        vmath.where((ties == real(0)) & (slope != real(0)), real(math.nan), real(0)),
    )


@pointwise
def _extreme_backward__row_backward(
    columns: Length,
    grad: Row[float],
    slope: Row[float],
    chosen: Row[bool],
    ties: Row[float],
    slope_grad: Out[float],
    ties_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        selected = vmath.where(chosen[i] != 0, grad[i] / ties[i], real(0))
        selected_2 = vmath.where(chosen[i] != 0, -grad[i] * slope[i] / ties[i] / ties[i], real(0))
        slope_grad[i] = selected
        ties_grad[i] = selected_2


@elementwise
def _mean_scalar_map(x: float, shrink: float) -> float:
    return x * shrink


@elementwise
def _mean_scalar_combine(lhs: float, rhs: float) -> float:
    return lhs + rhs


@elementwise
def _mean_scalar_finish(acc: float, scaled_count_shrink: float) -> float:
    return acc / scaled_count_shrink


@elementwise
def _square_sum_scalar_map(x: float, shrink: float) -> float:
    product = x * shrink
    return product * product


@elementwise
def _square_sum_scalar_combine(lhs: float, rhs: float) -> float:
    return lhs + rhs


@elementwise
def _square_sum_scalar_finish(acc: float, scaled_divisor_shrink: float) -> float:
    return acc / scaled_divisor_shrink


@elementwise
def _square_sum_scalar_backward(grad: float, x: float, divisor_term: float) -> float:
    real = type(grad)
    product = x * divisor_term
    chosen = vmath.where(
        (product == real(0)) & vmath.invert(abs(grad) < real(math.inf)), real(0), grad
    )
    selected = vmath.where(
        (grad == real(0)) & vmath.invert(abs(product) < real(math.inf)), real(0), product
    )
    return chosen * selected


@elementwise
def _unit_scale_scalar_map(x: float) -> float:
    return abs(x)


@elementwise
def _unit_scale_scalar_combine(lhs: float, rhs: float) -> float:
    return vmath.maximum(lhs, rhs)


@elementwise
def _unit_scale_scalar_finish(acc: float, least: float, minus_x: float, limit: float) -> float:
    return vmath.exp2(
        -vmath.minimum(
            vmath.maximum(vmath.floor(vmath.log2(vmath.maximum(acc, least))), minus_x), limit
        )
    )


@elementwise
def all_scalar_map(x: Number) -> bool:
    return bool(x)


@elementwise
def all_scalar_combine(lhs: bool, rhs: bool) -> bool:
    return lhs & rhs


@elementwise
def amax_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return vmath.maximum(lhs, rhs)


@row_kernel
def amax__row_backward(
    columns: Length, grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float]
) -> None:
    real = type(grad[0])
    chosen_sum = 0.0
    for i in range(columns):
        chosen = x[i] == out[i]
        chosen_sum = vmath.running_sum(chosen_sum, vmath.where(chosen, real(1), real(0)))
    chosen_sum = real(chosen_sum)
    is_equal = chosen_sum == real(0)
    for i in range(columns):
        chosen = x[i] == out[i]
        x_grad[i] = vmath.where(
            chosen,
            grad[i] / chosen_sum,
            vmath.where(is_equal & (grad[i] != real(0)), real(math.nan), real(0)),
        )


@elementwise
def amin_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return vmath.minimum(lhs, rhs)


@row_kernel
def amin__row_backward(
    columns: Length, grad: Row[float], x: Row[float], out: Row[float], x_grad: Out[float]
) -> None:
    real = type(grad[0])
    chosen_sum = 0.0
    for i in range(columns):
        chosen = x[i] == out[i]
        chosen_sum = vmath.running_sum(chosen_sum, vmath.where(chosen, real(1), real(0)))
    chosen_sum = real(chosen_sum)
    is_equal = chosen_sum == real(0)
    for i in range(columns):
        chosen = x[i] == out[i]
        x_grad[i] = vmath.where(
            chosen,
            grad[i] / chosen_sum,
            vmath.where(is_equal & (grad[i] != real(0)), real(math.nan), real(0)),
        )


@elementwise
def any_scalar_map(x: Number) -> bool:
    return bool(x)


@elementwise
def any_scalar_combine(lhs: bool, rhs: bool) -> bool:
    return lhs | rhs


@elementwise
def logsumexp_scalar_combine(lhs: float, rhs: float) -> float:
    real = type(lhs)
    exp_term = vmath.exp(-vmath.where(lhs == rhs, real(0), abs(lhs - rhs)))
    return vmath.maximum(lhs, rhs) + vmath.log1p(exp_term)


@row_kernel
def logsumexp__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    out: Row[float],
    x_grad: Out[float],
    kept_shares: Kept,
) -> None:
    real = type(grad[0])
    total = 0.0
    for i in range(columns):
        exp_term = vmath.exp(
            vmath.where(
                (x[i] == real(math.inf)) & (out[i] == real(math.inf)), real(0), x[i] - out[i]
            )
        )
        shares = vmath.where(x[i] == real(-math.inf), real(0), exp_term)
        kept_shares[i] = shares
        total = vmath.running_sum(total, shares)
    total = real(total)
    chosen = vmath.where(total == real(0), real(1), total)
    for i in range(columns):
        shares = kept_shares[i]
        ratio = shares / chosen
        selected = vmath.where(
            (ratio == real(0)) & vmath.invert(abs(grad[i]) < real(math.inf)), real(0), grad[i]
        )
        selected_2 = vmath.where(
            (grad[i] == real(0)) & vmath.invert(abs(ratio) < real(math.inf)), real(0), ratio
        )
        x_grad[i] = selected * selected_2


@elementwise
def prod_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return lhs * rhs


@elementwise
def sum_scalar_combine(lhs: Number, rhs: Number) -> Number:
    return lhs + rhs


class ReductionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _count_true(self, mask: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold(
            [mask],
            dim,
            keepdim,
            map=Step(_count_true_scalar_map),
            combine=Step(_count_true_scalar_combine),
            init=0,
            commutes=True,
        )

    def _extreme_backward(self, slope: Array, chosen: Array, ties: Array) -> Array:
        return _extreme_backward_scalar(slope, chosen, ties)

    def _extreme_backward__backward(
        self, wanted: Wanted, grad: Array, slope: Array, chosen: Array, ties: Array
    ) -> Gradients[Array]:
        return _extreme_backward__row_backward.gradients(
            grad.shape, wanted, grad, slope, chosen, ties
        )

    def _mean(self, x: Array, dim: tuple[int, ...], keepdim: bool, shrink: float) -> Array:
        count = reduced_count(x.shape, dim)
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_mean_scalar_map, shrink),
            combine=Step(_mean_scalar_combine),
            finish=Step(_mean_scalar_finish, count * shrink),
            init=0,
            commutes=True,
        )

    def _square_sum(
        self, x: Array, dim: tuple[int, ...], keepdim: bool, divisor: float, shrink: float
    ) -> Array:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(_square_sum_scalar_map, shrink),
            combine=Step(_square_sum_scalar_combine),
            finish=Step(_square_sum_scalar_finish, divisor * shrink * shrink),
            init=0,
            commutes=True,
        )

    def _square_sum__backward(
        self,
        wanted: Wanted,
        grad: Array,
        x: Array,
        dim: tuple[int, ...],
        keepdim: bool,
        divisor: float,
        shrink: float,
    ) -> Gradients[Array]:
        grad = unreduced(self, grad, wanted, dim)
        return [_square_sum_scalar_backward(grad, x, 2 / divisor if divisor else math.inf)]

    def _unit_scale(self, x: Array, dim: tuple[int, ...], keepdim: bool, least: float) -> Array:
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
            commutes=True,
        )

    def all(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        if kind_of(x.dtype) is Bool:
            return fold(
                [x], dim, keepdim, combine=Step(all_scalar_combine), init=True, commutes=True
            )
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(all_scalar_map),
            combine=Step(all_scalar_combine),
            init=True,
            commutes=True,
        )

    def amax(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold([x], dim, keepdim, combine=Step(amax_scalar_combine), commutes=True)

    def amax__backward(
        self, wanted: Wanted, grad: Array, x: Array, out: Array, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[Array]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return amax__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def amin(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold([x], dim, keepdim, combine=Step(amin_scalar_combine), commutes=True)

    def amin__backward(
        self, wanted: Wanted, grad: Array, x: Array, out: Array, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[Array]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return amin__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def any(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        if kind_of(x.dtype) is Bool:
            return fold(
                [x], dim, keepdim, combine=Step(any_scalar_combine), init=False, commutes=True
            )
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(any_scalar_map),
            combine=Step(any_scalar_combine),
            init=False,
            commutes=True,
        )

    def argmax(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return first_extreme(x, dim, keepdim, largest=True)

    def argmin(self, x: Array, dim: int | None, keepdim: bool) -> Array | None:
        return first_extreme(x, dim, keepdim, largest=False)

    def logsumexp(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold(
            [x], dim, keepdim, combine=Step(logsumexp_scalar_combine), init=-math.inf, commutes=True
        )

    def logsumexp__backward(
        self, wanted: Wanted, grad: Array, x: Array, out: Array, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[Array]:
        grad = unreduced(self, grad, wanted, dim)
        out = unreduced(self, out, wanted, dim)
        if not (is_last_axis(dim, max(x.ndim, out.ndim)) and are_rows(grad.shape)):
            return None
        return logsumexp__row_backward.gradients(grad.shape, wanted, grad, x, out)

    def prod(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold([x], dim, keepdim, combine=Step(prod_scalar_combine), init=1, commutes=True)

    def sum(self, x: Array, dim: tuple[int, ...], keepdim: bool) -> Array:
        return fold([x], dim, keepdim, combine=Step(sum_scalar_combine), init=0, commutes=True)
