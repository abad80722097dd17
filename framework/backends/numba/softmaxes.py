"""The numba kernels for the softmaxes ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.loops import softmax as loops
from framework.backends.numba.runtime.elementwise import store_as
from framework.backends.numba.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Kept, Length, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Shape


@row_kernel
def softmin__row(
    columns: Length,
    x: Row[float],
    result: Out[float],
    saved_negated_max: Saved[float],
    saved_powers_sum: Saved[float],
    kept_powers: Kept,
) -> None:
    real = type(x[0])
    negated_max = real(-math.inf)
    for i in range(columns):
        negated = -x[i]
        negated_max = vmath.running_max(negated_max, negated)
    powers_sum = 0.0
    for i in range(columns):
        negated = -x[i]
        powers = vmath.exp(negated - negated_max)
        kept_powers[i] = powers
        powers_sum = vmath.running_sum(powers_sum, powers)
    powers_sum = real(powers_sum)
    for i in range(columns):
        powers = kept_powers[i]
        result[i] = powers / powers_sum
    saved_negated_max[0] = negated_max
    saved_powers_sum[0] = powers_sum


@row_kernel
def softmin__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    negated_max: float,
    powers_sum: float,
    x_grad: Out[float],
    kept_softmax: Kept,
) -> None:
    real = type(grad[0])
    times_sum = 0.0
    for i in range(columns):
        softmax = vmath.exp(-x[i] - negated_max) / powers_sum
        is_equal = softmax == real(0)
        chosen = vmath.where(
            is_equal & vmath.invert(abs(grad[i]) < real(math.inf)), real(0), grad[i]
        )
        is_not = vmath.invert(abs(softmax) < real(math.inf))
        kept_softmax[i] = softmax
        times_sum = vmath.running_sum(
            times_sum, chosen * vmath.where((grad[i] == real(0)) & is_not, real(0), softmax)
        )
    times_sum = real(times_sum)
    for i in range(columns):
        softmax = kept_softmax[i]
        difference = grad[i] - times_sum
        is_not = vmath.invert(abs(softmax) < real(math.inf))
        is_equal = softmax == real(0)
        selected = vmath.where(
            is_equal & vmath.invert(abs(difference) < real(math.inf)), real(0), difference
        )
        x_grad[i] = -(vmath.where((difference == real(0)) & is_not, real(0), softmax) * selected)


class SoftmaxesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _log_softmax_backward(self, slope: Array, result: Array, dim: int) -> Array | None:
        return loops.along_rows(loops.log_softmax_backward_rows, [slope, result], dim)

    def _softmax_backward(self, slope: Array, result: Array, dim: int) -> Array | None:
        return loops.along_rows(loops.softmax_backward_rows, [slope, result], dim)

    def log_softmax(self, x: Array, dim: int, dtype: DType) -> Array | None:
        return loops.along_rows(loops.log_softmax_rows, [store_as(x, dtype)], dim)

    def softmax(self, x: Array, dim: int, dtype: DType) -> Array | None:
        return loops.along_rows(loops.softmax_rows, [store_as(x, dtype)], dim)

    def softmin__forward(self, shape: Shape, x: Array, dim: int, dtype: DType) -> Results[Array]:
        return softmin__row.results(shape, x)

    def softmin__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        x: Array,
        dim: int,
        dtype: DType,
    ) -> Gradients[Array]:
        return softmin__row_backward.gradients(shape, wanted, grads[0], x, saved[0], saved[1])
