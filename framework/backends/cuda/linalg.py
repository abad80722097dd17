"""The cuda kernels for the linalg ops."""

from __future__ import annotations

from framework.backends.cuda.kernels.matmul import matmul
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape, working_dtype


@row_kernel
def normalize__row(
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    minus_x_2: float,
    x_term: float,
    eps: float,
    result: Out[float],
    saved_scaled_sum: Saved[float],
    saved_scaled_max: Saved[float],
    saved_x_max: Saved[float],
) -> str:
    return """
    Real x_max = -op::inf();
    row.each([&](auto i) {
        x_max = op::maximum(x_max, op::abs(x[i]));
    });
    x_max = row.max(x_max);
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), max_eps))), minus_x), limit));
    Real scaled_max = -op::inf();
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        scaled_max = op::maximum(scaled_max, op::abs(scaled));
    });
    scaled_max = row.max(scaled_max);
    auto exp2_term = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(scaled_max, Real(0.0)), Real(0.0)))), minus_x_2), x_term));
    auto unit = Real(1.0) / exp2_term;
    Real scaled_sum = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        auto ratio = scaled / unit;
        scaled_sum += ratio * ratio;
    });
    scaled_sum = row.sum(scaled_sum);
    auto raised = op::maximum(op::sqrt(scaled_sum) * unit, scale * eps);
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        result.set(i, scaled / raised);
    });
    saved_scaled_sum.set(scaled_sum);
    saved_scaled_max.set(scaled_max);
    saved_x_max.set(x_max);
    """


@row_kernel
def normalize__row_float16(
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    eps: float,
    result: Out[float],
    saved_scaled_sum: Saved[float],
    saved_x_max: Saved[float],
) -> str:
    return """
    Real x_max = -op::inf();
    row.each([&](auto i) {
        x_max = op::maximum(x_max, op::abs(x[i]));
    });
    x_max = row.max(x_max);
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), max_eps))), minus_x), limit));
    Real scaled_sum = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        scaled_sum += scaled * scaled;
    });
    scaled_sum = row.sum(scaled_sum);
    auto raised = op::maximum(op::sqrt(scaled_sum), scale * eps);
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        result.set(i, scaled / raised);
    });
    saved_scaled_sum.set(scaled_sum);
    saved_x_max.set(x_max);
    """


@row_kernel
def normalize__row_backward(
    grad: Row[float],
    x: Row[float],
    scaled_sum: float,
    scaled_max: float,
    x_max: float,
    max_eps: float,
    minus_x: float,
    limit: float,
    minus_x_2: float,
    x_term: float,
    eps: float,
    x_grad: Out[float],
) -> str:
    return """
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), max_eps))), minus_x), limit));
    auto exp2_term = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(scaled_max, Real(0.0)), Real(0.0)))), minus_x_2), x_term));
    auto norm = op::sqrt(scaled_sum) * (Real(1.0) / exp2_term);
    auto product = scale * eps;
    auto raised = op::maximum(norm, product);
    Real d_clamp = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        d_clamp += -grad[i] * (scaled / raised);
    });
    d_clamp = row.sum(d_clamp);
    auto chosen = op::where(norm == Real(0.0), Real(op::inf()), norm);
    auto passed = op::where(norm >= product, d_clamp / raised, Real(0.0));
    auto is_not = op::bit_not(op::abs(passed) < Real(op::inf()));
    auto is_equal = passed == Real(0.0);
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        auto ratio = scaled / chosen;
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(ratio) < Real(op::inf()))), Real(0.0), ratio);
        auto d_scaled = op::quotient(grad[i], raised) + op::where(op::bit_and(ratio == Real(0.0), is_not), Real(0.0), passed) * selected;
        x_grad.set(i, d_scaled * scale);
    });
    """


@row_kernel
def normalize__row_backward_float16(
    grad: Row[float],
    x: Row[float],
    scaled_sum: float,
    x_max: float,
    max_eps: float,
    minus_x: float,
    limit: float,
    eps: float,
    x_grad: Out[float],
) -> str:
    return """
    auto scale = op::exp2(-op::minimum(op::maximum(op::floor(op::log2(op::maximum(op::maximum(x_max, Real(0.0)), max_eps))), minus_x), limit));
    auto norm = op::sqrt(scaled_sum);
    auto product = scale * eps;
    auto raised = op::maximum(norm, product);
    Real d_clamp = 0;
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        d_clamp += -grad[i] * (scaled / raised);
    });
    d_clamp = row.sum(d_clamp);
    auto chosen = op::where(norm == Real(0.0), Real(op::inf()), norm);
    auto passed = op::where(norm >= product, d_clamp / raised, Real(0.0));
    auto is_not = op::bit_not(op::abs(passed) < Real(op::inf()));
    auto is_equal = passed == Real(0.0);
    row.each([&](auto i) {
        auto scaled = x[i] * scale;
        auto ratio = scaled / chosen;
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(ratio) < Real(op::inf()))), Real(0.0), ratio);
        auto d_scaled = op::quotient(grad[i], raised) + op::where(op::bit_and(ratio == Real(0.0), is_not), Real(0.0), passed) * selected;
        x_grad.set(i, d_scaled * scale);
    });
    """


class LinalgKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _matmul(
        self, a: DeviceArray, b: DeviceArray, transpose_a: bool, transpose_b: bool
    ) -> DeviceArray:
        return matmul(a, b, transpose_a, transpose_b)

    def normalize__forward(
        self, shape: Shape, x: DeviceArray, p: float, dim: tuple[int, ...], eps: float
    ) -> Results[DeviceArray]:
        if x.dtype == "float16":
            limit = 1000 if x.dtype == "float64" else 120
            return normalize__row_float16.results(shape, x, max(eps, 0), -limit, limit, eps)
        limit = 1000 if x.dtype == "float64" else 120
        x_term = 1000 if working_dtype(x.dtype) == "float64" else 120
        return normalize__row.results(shape, x, max(eps, 0), -limit, limit, -x_term, x_term, eps)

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
        if x.dtype == "float16":
            limit = 1000 if x.dtype == "float64" else 120
            return normalize__row_backward_float16.gradients(
                shape, wanted, grads[0], x, saved[0], saved[1], max(eps, 0), -limit, limit, eps
            )
        limit = 1000 if x.dtype == "float64" else 120
        x_term = 1000 if working_dtype(x.dtype) == "float64" else 120
        return normalize__row_backward.gradients(
            shape,
            wanted,
            grads[0],
            x,
            saved[0],
            saved[1],
            saved[2],
            max(eps, 0),
            -limit,
            limit,
            -x_term,
            x_term,
            eps,
        )
