"""The cuda kernels for the statistics ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.rows import row_kernel
from framework.backends.rows import (
    Gradients,
    Kept,
    Out,
    OutValue,
    Results,
    Row,
    Saved,
    Wanted,
    unreduced,
)
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape, working_dtype


@elementwise("Real", x="Real", y="Real")
def _half_gap_scalar() -> str:
    return """
    return x * Real(0.5) - y * Real(0.5);"""


@elementwise("Real", x="Real")
def nansum_scalar_map() -> str:
    return """
    return op::where(x != x, Real(0.0), x);"""


@elementwise("Real", lhs="Real", rhs="Real")
def nansum_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", grad="Real", x="Real")
def nansum_scalar_backward() -> str:
    return """
    return op::where(x != x, Real(0.0), grad);"""


@row_kernel
def std__row(
    x: Row[float],
    shrink: float,
    scaled_count: float,
    minus_x: float,
    limit: float,
    factor: float,
    result: OutValue[float],
    saved_product: Saved[float],
    saved_mean: Saved[float],
    saved_norm: Saved[float],
) -> str:
    return """
    Real x_sum = 0;
    row.each([&](auto i) {
        x_sum += x[i] * shrink;
    });
    x_sum = row.sum(x_sum);
    auto product = x_sum / scaled_count * Real(0.5);
    Real rough_sum = 0;
    row.each([&](auto i) {
        auto rough = x[i] * Real(0.5) - product;
        rough_sum += rough * shrink;
    });
    rough_sum = row.sum(rough_sum);
    auto mean = rough_sum / scaled_count;
    Real wide_max = -op::inf();
    row.each([&](auto i) {
        auto rough = x[i] * Real(0.5) - product;
        auto wide = rough - mean;
        wide_max = op::maximum(wide_max, op::abs(wide));
    });
    wide_max = row.max(wide_max);
    auto exp2_term = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(wide_max, Real(0.0)), Real(0.0)))), minus_x), limit));
    auto unit = Real(1.0) / exp2_term;
    Real wide_sum = 0;
    row.each([&](auto i) {
        auto rough = x[i] * Real(0.5) - product;
        auto wide = rough - mean;
        auto ratio = wide / unit;
        wide_sum += ratio * ratio;
    });
    wide_sum = row.sum(wide_sum);
    auto norm = op::sqrt(wide_sum) * factor * unit;
    result.set(norm);
    saved_product.set(product);
    saved_mean.set(mean);
    saved_norm.set(norm);
    """


@row_kernel
def std__row_backward(
    grad: float,
    x: Row[float],
    product: float,
    mean: float,
    norm: float,
    factor: float,
    inverse_count: float,
    x_grad: Out[float],
    kept_product_3: Kept,
) -> str:
    return """
    auto chosen = op::where(norm == Real(0.0), Real(op::inf()), norm);
    auto product_2 = grad * factor * factor;
    auto is_not = op::bit_not(op::abs(product_2) < Real(op::inf()));
    auto is_equal = product_2 == Real(0.0);
    Real d_mean = 0;
    row.each([&](auto i) {
        auto ratio = (x[i] * Real(0.5) - product - mean) / chosen;
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(ratio) < Real(op::inf()))), Real(0.0), ratio);
        auto product_3 = op::where(op::bit_and(ratio == Real(0.0), is_not), Real(0.0), product_2) * selected;
        kept_product_3.set(i, product_3);
        d_mean += product_3;
    });
    d_mean = row.sum(d_mean);
    auto product_4 = -d_mean * inverse_count;
    row.each([&](auto i) {
        auto product_3 = kept_product_3[i];
        x_grad.set(i, (product_3 + product_4) * Real(0.5));
    });
    """


@row_kernel
def var__row(
    x: Row[float],
    shrink: float,
    scaled_count: float,
    count_correction_term: float,
    scaled_count_correction: float,
    result: OutValue[float],
    saved_product: Saved[float],
    saved_mean: Saved[float],
) -> str:
    return """
    Real x_sum = 0;
    row.each([&](auto i) {
        x_sum += x[i] * shrink;
    });
    x_sum = row.sum(x_sum);
    auto product = x_sum / scaled_count * Real(0.5);
    Real rough_sum = 0;
    row.each([&](auto i) {
        auto rough = x[i] * Real(0.5) - product;
        rough_sum += rough * shrink;
    });
    rough_sum = row.sum(rough_sum);
    auto mean = rough_sum / scaled_count;
    Real difference_sum = 0;
    row.each([&](auto i) {
        auto rough = x[i] * Real(0.5) - product;
        auto product_2 = (rough - mean) * count_correction_term;
        difference_sum += product_2 * product_2;
    });
    difference_sum = row.sum(difference_sum);
    result.set(difference_sum / scaled_count_correction);
    saved_product.set(product);
    saved_mean.set(mean);
    """


@row_kernel
def var__row_backward(
    grad: float,
    x: Row[float],
    product: float,
    mean: float,
    count_correction_term: float,
    inverse_count: float,
    x_grad: Out[float],
) -> str:
    return """
    auto is_not = op::bit_not(op::abs(grad) < Real(op::inf()));
    auto is_equal = grad == Real(0.0);
    Real d_mean = 0;
    row.each([&](auto i) {
        auto product_2 = (x[i] * Real(0.5) - product - mean) * count_correction_term;
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(product_2) < Real(op::inf()))), Real(0.0), product_2);
        auto product_3 = op::where(op::bit_and(product_2 == Real(0.0), is_not), Real(0.0), grad) * chosen;
        d_mean += product_3;
    });
    d_mean = row.sum(d_mean);
    auto product_4 = -d_mean * inverse_count;
    row.each([&](auto i) {
        auto product_2 = (x[i] * Real(0.5) - product - mean) * count_correction_term;
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(product_2) < Real(op::inf()))), Real(0.0), product_2);
        auto product_3 = op::where(op::bit_and(product_2 == Real(0.0), is_not), Real(0.0), grad) * chosen;
        x_grad.set(i, (product_3 + product_4) * Real(0.5));
    });
    """


class StatisticsKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _half_gap(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _half_gap_scalar(x, y)

    def nansum(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(nansum_scalar_map),
            combine=Step(nansum_scalar_combine),
            init=0,
        )

    def nansum__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[DeviceArray]:
        grad = unreduced(self, grad, wanted, dim)
        return [nansum_scalar_backward(grad, x)]

    def std__forward(
        self, shape: Shape, x: DeviceArray, dim: tuple[int, ...], correction: float, keepdim: bool
    ) -> Results[DeviceArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        limit = 1000 if working_dtype(x.dtype) == "float64" else 120
        return std__row.results(
            shape,
            x,
            shrink,
            shape[-1] * shrink,
            -limit,
            limit,
            2 / math.sqrt(max(shape[-1] - correction, 0.0))
            if max(shape[-1] - correction, 0.0)
            else math.inf,
        )

    def std__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        dim: tuple[int, ...],
        correction: float,
        keepdim: bool,
    ) -> Gradients[DeviceArray]:
        return std__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            saved[0],
            saved[1],
            saved[2],
            2 / math.sqrt(max(shape[-1] - correction, 0.0))
            if max(shape[-1] - correction, 0.0)
            else math.inf,
            1 / shape[-1],
        )

    def var__forward(
        self, shape: Shape, x: DeviceArray, dim: tuple[int, ...], correction: float, keepdim: bool
    ) -> Results[DeviceArray]:
        shrink = 0.5 ** math.ceil(math.log2(shape[-1]))
        count_correction_term = 0.5 ** math.ceil(
            math.log2(max(max(shape[-1] - correction, 0.0) / 4, 1)) / 2
        )
        return var__row.results(
            shape,
            x,
            shrink,
            shape[-1] * shrink,
            count_correction_term,
            max(shape[-1] - correction, 0.0) / 4 * count_correction_term * count_correction_term,
        )

    def var__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        x: DeviceArray,
        dim: tuple[int, ...],
        correction: float,
        keepdim: bool,
    ) -> Gradients[DeviceArray]:
        return var__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            saved[0],
            saved[1],
            2 / (max(shape[-1] - correction, 0.0) / 4)
            if max(shape[-1] - correction, 0.0) / 4
            else math.inf,
            1 / shape[-1],
        )
