"""The numba kernels for the linalg ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.loops import products
from framework.backends.numba.runtime.rows import row_kernel
from framework.backends.rows import Gradients, Length, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Shape, working_dtype
from framework.trait.registry import get_backend


@row_kernel
def normalize__row(
    columns: Length,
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
) -> None:
    real = type(x[0])
    x_max = real(-math.inf)
    for i in range(columns):
        x_max = vmath.running_max(x_max, abs(x[i]))
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), max_eps))),
                minus_x,
            ),
            limit,
        )
    )
    scaled_max = real(-math.inf)
    for i in range(columns):
        scaled = x[i] * scale
        scaled_max = vmath.running_max(scaled_max, abs(scaled))
    exp2_term = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(
                    vmath.log2(vmath.maximum(vmath.maximum(scaled_max, real(0)), real(0.0)))
                ),
                minus_x_2,
            ),
            x_term,
        )
    )
    unit = real(1) / exp2_term
    scaled_sum = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        ratio = scaled / unit
        scaled_sum = vmath.running_sum(scaled_sum, ratio * ratio)
    scaled_sum = real(scaled_sum)
    raised = vmath.maximum(vmath.sqrt(scaled_sum) * unit, scale * eps)
    for i in range(columns):
        scaled = x[i] * scale
        result[i] = scaled / raised
    saved_scaled_sum[0] = scaled_sum
    saved_scaled_max[0] = scaled_max
    saved_x_max[0] = x_max


@row_kernel
def normalize__row_float16(
    columns: Length,
    x: Row[float],
    max_eps: float,
    minus_x: float,
    limit: float,
    eps: float,
    result: Out[float],
    saved_scaled_sum: Saved[float],
    saved_x_max: Saved[float],
) -> None:
    real = type(x[0])
    x_max = real(-math.inf)
    for i in range(columns):
        x_max = vmath.running_max(x_max, abs(x[i]))
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), max_eps))),
                minus_x,
            ),
            limit,
        )
    )
    scaled_sum = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        scaled_sum = vmath.running_sum(scaled_sum, scaled * scaled)
    scaled_sum = real(scaled_sum)
    raised = vmath.maximum(vmath.sqrt(scaled_sum), scale * eps)
    for i in range(columns):
        scaled = x[i] * scale
        result[i] = scaled / raised
    saved_scaled_sum[0] = scaled_sum
    saved_x_max[0] = x_max


@row_kernel
def normalize__row_backward(
    columns: Length,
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
) -> None:
    real = type(grad[0])
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), max_eps))),
                minus_x,
            ),
            limit,
        )
    )
    exp2_term = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(
                    vmath.log2(vmath.maximum(vmath.maximum(scaled_max, real(0)), real(0.0)))
                ),
                minus_x_2,
            ),
            x_term,
        )
    )
    norm = vmath.sqrt(scaled_sum) * (real(1) / exp2_term)
    product = scale * eps
    raised = vmath.maximum(norm, product)
    d_clamp = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        d_clamp = vmath.running_sum(d_clamp, -grad[i] * (scaled / raised))
    d_clamp = real(d_clamp)
    chosen = vmath.where(norm == real(0), real(math.inf), norm)
    passed = vmath.where(norm >= product, d_clamp / raised, real(0))
    is_not = vmath.invert(abs(passed) < real(math.inf))
    is_equal = passed == real(0)
    for i in range(columns):
        scaled = x[i] * scale
        ratio = scaled / chosen
        selected = vmath.where(is_equal & vmath.invert(abs(ratio) < real(math.inf)), real(0), ratio)
        d_scaled = (
            grad[i] / raised + vmath.where((ratio == real(0)) & is_not, real(0), passed) * selected
        )
        x_grad[i] = d_scaled * scale


@row_kernel
def normalize__row_backward_float16(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    scaled_sum: float,
    x_max: float,
    max_eps: float,
    minus_x: float,
    limit: float,
    eps: float,
    x_grad: Out[float],
) -> None:
    real = type(grad[0])
    scale = vmath.exp2(
        -vmath.minimum(
            vmath.maximum(
                vmath.floor(vmath.log2(vmath.maximum(vmath.maximum(x_max, real(0)), max_eps))),
                minus_x,
            ),
            limit,
        )
    )
    norm = vmath.sqrt(scaled_sum)
    product = scale * eps
    raised = vmath.maximum(norm, product)
    d_clamp = 0.0
    for i in range(columns):
        scaled = x[i] * scale
        d_clamp = vmath.running_sum(d_clamp, -grad[i] * (scaled / raised))
    d_clamp = real(d_clamp)
    chosen = vmath.where(norm == real(0), real(math.inf), norm)
    passed = vmath.where(norm >= product, d_clamp / raised, real(0))
    is_not = vmath.invert(abs(passed) < real(math.inf))
    is_equal = passed == real(0)
    for i in range(columns):
        scaled = x[i] * scale
        ratio = scaled / chosen
        selected = vmath.where(is_equal & vmath.invert(abs(ratio) < real(math.inf)), real(0), ratio)
        d_scaled = (
            grad[i] / raised + vmath.where((ratio == real(0)) & is_not, real(0), passed) * selected
        )
        x_grad[i] = d_scaled * scale


class LinalgKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _matmul(self, a: Array, b: Array, transpose_a: bool, transpose_b: bool) -> Array:
        a, b = a.mT if transpose_a else a, b.mT if transpose_b else b
        if products.is_worthwhile(a, b):
            return products.matmul(a, b)
        numpy: Backend[Array] = get_backend("numpy")
        return numpy._matmul(a, b, False, False)

    def normalize__forward(
        self, shape: Shape, x: Array, p: float, dim: tuple[int, ...], eps: float
    ) -> Results[Array]:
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
        grads: list[Array],
        saved: list[Array],
        x: Array,
        p: float,
        dim: tuple[int, ...],
        eps: float,
    ) -> Gradients[Array]:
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
