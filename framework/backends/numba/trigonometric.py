"""The numba kernels for the trigonometric ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def acos_scalar(x: float) -> float:
    return vmath.acos(x)


@elementwise
def acosh_scalar(x: float) -> float:
    return vmath.acosh(x)


@elementwise
def asin_scalar(x: float) -> float:
    return vmath.asin(x)


@elementwise
def asinh_scalar(x: float) -> float:
    return vmath.asinh(x)


@elementwise
def atan_scalar(x: float) -> float:
    return vmath.atan(x)


@elementwise
def atan2_scalar(y: float, x: float) -> float:
    return vmath.atan2(y, x)


@elementwise
def atanh_scalar(x: float) -> float:
    return vmath.atanh(x)


@elementwise
def cos_scalar(x: float) -> float:
    return vmath.cos(x)


@elementwise
def cosh_scalar(x: float) -> float:
    return vmath.cosh(x)


@elementwise
def deg2rad_scalar(x: float) -> float:
    real = type(x)
    return x * real(math.pi / 180)


@elementwise
def rad2deg_scalar(x: float) -> float:
    real = type(x)
    return x * real(180 / math.pi)


@elementwise
def sin_scalar(x: float) -> float:
    return vmath.sin(x)


@elementwise
def sinc_scalar(x: float) -> float:
    real = type(x)
    angle = real(math.pi) * x
    squared = angle * angle
    series = real(1) - squared * (
        real(1 / 6)
        - squared * (real(1 / 120) - squared * (real(1 / 5040) - squared * real(1 / 362880)))
    )
    return vmath.where(abs(angle) < real(0.1), series, vmath.sin(angle) / angle)


@elementwise
def sinh_scalar(x: float) -> float:
    return vmath.sinh(x)


@elementwise
def tan_scalar(x: float) -> float:
    return vmath.tan(x)


@elementwise
def tanh_scalar(x: float) -> float:
    return vmath.tanh(x)


class TrigonometricKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def acos(self, x: Array) -> Array:
        return acos_scalar(x)

    def acosh(self, x: Array) -> Array:
        return acosh_scalar(x)

    def asin(self, x: Array) -> Array:
        return asin_scalar(x)

    def asinh(self, x: Array) -> Array:
        return asinh_scalar(x)

    def atan(self, x: Array) -> Array:
        return atan_scalar(x)

    def atan2(self, y: Array, x: Array) -> Array:
        return atan2_scalar(y, x)

    def atanh(self, x: Array) -> Array:
        return atanh_scalar(x)

    def cos(self, x: Array) -> Array:
        return cos_scalar(x)

    def cosh(self, x: Array) -> Array:
        return cosh_scalar(x)

    def deg2rad(self, x: Array) -> Array:
        return deg2rad_scalar(x)

    def rad2deg(self, x: Array) -> Array:
        return rad2deg_scalar(x)

    def sin(self, x: Array) -> Array:
        return sin_scalar(x)

    def sinc(self, x: Array) -> Array:
        return sinc_scalar(x)

    def sinh(self, x: Array) -> Array:
        return sinh_scalar(x)

    def tan(self, x: Array) -> Array:
        return tan_scalar(x)

    def tanh(self, x: Array) -> Array:
        return tanh_scalar(x)
