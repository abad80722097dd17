"""The cuda kernels for the softmaxes ops."""

from __future__ import annotations

from framework.backends.cuda.kernels import rows
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.copies import convert
from framework.backends.cuda.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Kept, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Shape


@row_kernel
def softmin__row(
    x: Row[float],
    result: Out[float],
    saved_negated_max: Saved[float],
    saved_powers_sum: Saved[float],
    kept_powers: Kept,
) -> str:
    return """
    Real negated_max = -op::inf();
    row.each([&](auto i) {
        auto negated = -x[i];
        negated_max = op::maximum(negated_max, negated);
    });
    negated_max = row.max(negated_max);
    Real powers_sum = 0;
    row.each([&](auto i) {
        auto negated = -x[i];
        auto powers = op::exp(negated - negated_max);
        kept_powers.set(i, powers);
        powers_sum += powers;
    });
    powers_sum = row.sum(powers_sum);
    row.each([&](auto i) {
        auto powers = kept_powers[i];
        result.set(i, powers / powers_sum);
    });
    saved_negated_max.set(negated_max);
    saved_powers_sum.set(powers_sum);
    """


@row_kernel
def softmin__row_backward(
    grad: Row[float],
    x: Row[float],
    negated_max: float,
    powers_sum: float,
    x_grad: Out[float],
    kept_softmax: Kept,
) -> str:
    return """
    Real times_sum = 0;
    row.each([&](auto i) {
        auto softmax = op::exp(-x[i] - negated_max) / powers_sum;
        auto is_equal = softmax == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(grad[i]) < Real(op::inf()))), Real(0.0), grad[i]);
        auto is_not = op::bit_not(op::abs(softmax) < Real(op::inf()));
        kept_softmax.set(i, softmax);
        times_sum += chosen * op::where(op::bit_and(grad[i] == Real(0.0), is_not), Real(0.0), softmax);
    });
    times_sum = row.sum(times_sum);
    row.each([&](auto i) {
        auto softmax = kept_softmax[i];
        auto difference = grad[i] - times_sum;
        auto is_not = op::bit_not(op::abs(softmax) < Real(op::inf()));
        auto is_equal = softmax == Real(0.0);
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(difference) < Real(op::inf()))), Real(0.0), difference);
        x_grad.set(i, -(op::where(op::bit_and(difference == Real(0.0), is_not), Real(0.0), softmax) * selected));
    });
    """


class SoftmaxesKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _log_softmax_backward(
        self, slope: DeviceArray, result: DeviceArray, dim: int
    ) -> DeviceArray | None:
        return rows.along("softmax_backward", True, dim, slope, result)

    def _softmax_backward(
        self, slope: DeviceArray, result: DeviceArray, dim: int
    ) -> DeviceArray | None:
        return rows.along("softmax_backward", False, dim, slope, result)

    def log_softmax(self, x: DeviceArray, dim: int, dtype: DType) -> DeviceArray | None:
        return rows.along("softmax", True, dim, convert(x, dtype))

    def softmax(self, x: DeviceArray, dim: int, dtype: DType) -> DeviceArray | None:
        return rows.along("softmax", False, dim, convert(x, dtype))

    def softmin__forward(
        self, shape: Shape, x: DeviceArray, dim: int, dtype: DType
    ) -> Results[DeviceArray]:
        return softmin__row.results(shape, x)

    def softmin__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        dim: int,
        dtype: DType,
    ) -> Gradients[DeviceArray]:
        return softmin__row_backward.gradients(shape, wanted, grads[0], x, saved[0], saved[1])
