"""The numba kernels for the exponential ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _share_scalar(x: float, level: float) -> float:
    real = type(x)
    exp_term = vmath.exp(
        vmath.where((x == real(math.inf)) & (level == real(math.inf)), real(0), x - level)
    )
    return vmath.where(x == real(-math.inf), real(0), exp_term)


@pointwise
def _share__row_backward(
    columns: Length, grad: Row[float], out: Row[float], x_grad: Out[float], level_grad: Out[float]
) -> None:
    real = type(grad[0])
    for i in range(columns):
        chosen = vmath.where(
            (out[i] == real(0)) & vmath.invert(abs(grad[i]) < real(math.inf)), real(0), grad[i]
        )
        selected = vmath.where(
            (grad[i] == real(0)) & vmath.invert(abs(out[i]) < real(math.inf)), real(0), out[i]
        )
        product = chosen * selected
        negated = -product
        x_grad[i] = product
        level_grad[i] = negated


@elementwise
def erf_scalar(x: float) -> float:
    return vmath.erf(x)


@elementwise
def erf_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad * real(2 / math.sqrt(math.pi)) * vmath.exp(-x * x)


@elementwise
def erfc_scalar(x: float) -> float:
    return vmath.erfc(x)


@elementwise
def erfc_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return -grad * real(2 / math.sqrt(math.pi)) * vmath.exp(-x * x)


@elementwise
def exp_scalar(x: float) -> float:
    return vmath.exp(x)


@elementwise
def exp2_scalar(x: float) -> float:
    return vmath.exp2(x)


@elementwise
def exp2_scalar_backward(grad: float, out: float) -> float:
    real = type(grad)
    return grad * out * real(math.log(2))


@elementwise
def expm1_scalar(x: float) -> float:
    return vmath.expm1(x)


@elementwise
def expm1_scalar_backward(grad: float, x: float) -> float:
    return grad * vmath.exp(x)


@elementwise
def log_scalar(x: float) -> float:
    return vmath.log(x)


@elementwise
def log10_scalar(x: float) -> float:
    return vmath.log10(x)


@elementwise
def log10_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / (x * real(math.log(10)))


@elementwise
def log1p_scalar(x: float) -> float:
    return vmath.log1p(x)


@elementwise
def log1p_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / (real(1) + x)


@elementwise
def log2_scalar(x: float) -> float:
    return vmath.log2(x)


@elementwise
def log2_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / (x * real(math.log(2)))


@elementwise
def logaddexp_scalar(x: float, y: float) -> float:
    real = type(x)
    gap = vmath.where(x == y, real(0), abs(x - y))
    return vmath.maximum(x, y) + vmath.log1p(vmath.exp(-gap))


@pointwise
def logaddexp__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        both = (abs(x[i]) == real(math.inf)) & (x[i] == y[i])
        gate = real(1) / (real(1) + vmath.exp(-vmath.where(both, real(0), x[i] - y[i])))
        product = grad[i] * gate
        ratio = real(1) / (real(1) + vmath.exp(-vmath.where(both, real(0), y[i] - x[i])))
        product_2 = grad[i] * ratio
        x_grad[i] = product
        y_grad[i] = product_2


@elementwise
def logit_scalar(x: float, eps: float, one_minus_eps: float) -> float:
    real = type(x)
    p = vmath.where(x < eps, eps, vmath.where(x > one_minus_eps, one_minus_eps, x))
    return vmath.log(p / (real(1) - p))


@elementwise
def logit_scalar_no_eps(x: float) -> float:
    real = type(x)
    return vmath.log(x / (real(1) - x))


@elementwise
def logit_scalar_backward(
    grad: float, x: float, eps: float, one_minus_eps: float, eps_term: float
) -> float:
    real = type(grad)
    outside = (x < eps) | (x > one_minus_eps)
    return vmath.where(outside, eps_term, grad / (x * (real(1) - x)))


@elementwise
def logit_scalar_backward_no_eps(grad: float, x: float, eps_term: float) -> float:
    real = type(grad)
    outside = (x < real(0)) | (x > real(1))
    return vmath.where(outside, eps_term, grad / (x * (real(1) - x)))


@elementwise
def xlogy_scalar(x: float, y: float) -> float:
    real = type(x)
    return vmath.where((x == real(0)) & vmath.invert(y != y), real(0), x * vmath.log(y))


@pointwise
def xlogy__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        is_equal = x[i] == real(0)
        chosen = vmath.where(is_equal & (y[i] <= real(0)), real(0), grad[i] * vmath.log(y[i]))
        ratio = grad[i] * x[i] / vmath.where(is_equal & (y[i] == real(0)), real(1), y[i])
        x_grad[i] = chosen
        y_grad[i] = ratio


class ExponentialKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _share(self, x: Array, level: Array) -> Array:
        return _share_scalar(x, level)

    def _share__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return _share__row_backward.gradients(grad.shape, wanted, grad, out)

    def erf(self, x: Array) -> Array:
        return erf_scalar(x)

    def erf__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [erf_scalar_backward(grad, x)]

    def erfc(self, x: Array) -> Array:
        return erfc_scalar(x)

    def erfc__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [erfc_scalar_backward(grad, x)]

    def exp(self, x: Array) -> Array:
        return exp_scalar(x)

    def exp2(self, x: Array) -> Array:
        return exp2_scalar(x)

    def exp2__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [exp2_scalar_backward(grad, out)]

    def expm1(self, x: Array) -> Array:
        return expm1_scalar(x)

    def expm1__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [expm1_scalar_backward(grad, x)]

    def log(self, x: Array) -> Array:
        return log_scalar(x)

    def log10(self, x: Array) -> Array:
        return log10_scalar(x)

    def log10__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [log10_scalar_backward(grad, x)]

    def log1p(self, x: Array) -> Array:
        return log1p_scalar(x)

    def log1p__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [log1p_scalar_backward(grad, x)]

    def log2(self, x: Array) -> Array:
        return log2_scalar(x)

    def log2__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [log2_scalar_backward(grad, x)]

    def logaddexp(self, x: Array, y: Array) -> Array:
        return logaddexp_scalar(x, y)

    def logaddexp__backward(
        self, wanted: Wanted, grad: Array, x: Array, y: Array
    ) -> Gradients[Array]:
        return logaddexp__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def logit(self, x: Array, eps: float | None) -> Array:
        if eps is None:
            return logit_scalar_no_eps(x)
        return logit_scalar(x, eps, 1 - eps)

    def logit__backward(
        self, wanted: Wanted, grad: Array, x: Array, eps: float | None
    ) -> Gradients[Array]:
        if eps is None:
            return [logit_scalar_backward_no_eps(grad, x, math.nan if eps is None else 0.0)]
        return [logit_scalar_backward(grad, x, eps, 1 - eps, math.nan if eps is None else 0.0)]

    def xlogy(self, x: Array, y: Array) -> Array:
        return xlogy_scalar(x, y)

    def xlogy__backward(self, wanted: Wanted, grad: Array, x: Array, y: Array) -> Gradients[Array]:
        return xlogy__row_backward.gradients(grad.shape, wanted, grad, x, y)
