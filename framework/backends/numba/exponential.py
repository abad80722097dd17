"""The numba kernels for the exponential ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def erf_scalar(x: float) -> float:
    return vmath.erf(x)


@elementwise
def erfc_scalar(x: float) -> float:
    return vmath.erfc(x)


@elementwise
def exp_scalar(x: float) -> float:
    return vmath.exp(x)


@elementwise
def exp2_scalar(x: float) -> float:
    return vmath.exp2(x)


@elementwise
def expm1_scalar(x: float) -> float:
    return vmath.expm1(x)


@elementwise
def log_scalar(x: float) -> float:
    return vmath.log(x)


@elementwise
def log10_scalar(x: float) -> float:
    return vmath.log10(x)


@elementwise
def log1p_scalar(x: float) -> float:
    return vmath.log1p(x)


@elementwise
def log2_scalar(x: float) -> float:
    return vmath.log2(x)


@elementwise
def logaddexp_scalar(x: float, y: float) -> float:
    real = type(x)
    gap = vmath.where(x == y, real(0), abs(x - y))
    return vmath.maximum(x, y) + vmath.log1p(vmath.exp(-gap))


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
def xlogy_scalar(x: float, y: float) -> float:
    real = type(x)
    return vmath.where((x == real(0)) & vmath.invert(y != y), real(0), x * vmath.log(y))


class ExponentialKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def erf(self, x: Array) -> Array:
        return erf_scalar(x)

    def erfc(self, x: Array) -> Array:
        return erfc_scalar(x)

    def exp(self, x: Array) -> Array:
        return exp_scalar(x)

    def exp2(self, x: Array) -> Array:
        return exp2_scalar(x)

    def expm1(self, x: Array) -> Array:
        return expm1_scalar(x)

    def log(self, x: Array) -> Array:
        return log_scalar(x)

    def log10(self, x: Array) -> Array:
        return log10_scalar(x)

    def log1p(self, x: Array) -> Array:
        return log1p_scalar(x)

    def log2(self, x: Array) -> Array:
        return log2_scalar(x)

    def logaddexp(self, x: Array, y: Array) -> Array:
        return logaddexp_scalar(x, y)

    def logit(self, x: Array, eps: float | None) -> Array:
        if eps is None:
            return logit_scalar_no_eps(x)
        return logit_scalar(x, eps, 1 - eps)

    def xlogy(self, x: Array, y: Array) -> Array:
        return xlogy_scalar(x, y)
