"""The numba kernels for the arithmetic ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.jit import Number
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Scalar, kind_of
from framework.trait.kinds import Float


@elementwise
def _add_scalar(x: Number, y: Number) -> Number:
    return x + y


@elementwise
def _div_scalar(x: float, y: float) -> float:
    return x / y


@elementwise
def _sub_scalar(x: Number, y: Number) -> Number:
    return x - y


@elementwise
def abs_scalar(x: Number) -> Number:
    return abs(x)


@elementwise
def add_scalar(x: int, y: int, alpha: int) -> int:
    integer = type(x)
    return x + integer(alpha * y)


@elementwise
def add_scalar_alpha_1(x: int, y: int) -> int:
    return x + y


@elementwise
def add_scalar_float(x: float, y: float, alpha: float) -> float:
    return x + alpha * y


@elementwise
def add_scalar_float_alpha_1(x: float, y: float) -> float:
    return x + y


@elementwise
def clamp_scalar(x: int, min: int, max: int) -> int:
    integer = type(x)
    raised = integer(vmath.maximum(x, min))
    return vmath.minimum(raised, max)


@elementwise
def clamp_scalar_no_max(x: int, min: int) -> int:
    return vmath.maximum(x, min)


@elementwise
def clamp_scalar_no_min(x: int, max: int) -> int:
    return vmath.minimum(x, max)


@elementwise
def clamp_scalar_no_min_no_max(x: int) -> int:
    return x


@elementwise
def clamp_scalar_float(x: float, min: float, max: float) -> float:
    raised = vmath.maximum(x, min)
    return vmath.minimum(raised, max)


@elementwise
def clamp_scalar_float_no_max(x: float, min: float) -> float:
    return vmath.maximum(x, min)


@elementwise
def clamp_scalar_float_no_min(x: float, max: float) -> float:
    return vmath.minimum(x, max)


@elementwise
def clamp_scalar_float_no_min_no_max(x: float) -> float:
    return x


@elementwise
def copysign_scalar(x: float, y: float) -> float:
    return vmath.copysign(x, y)


@elementwise
def div_scalar(x: int, y: int) -> int:
    integer = type(x)
    return vmath.floor_divide(integer(x - integer(vmath.fmod(x, y))), y)


@elementwise
def div_scalar_floor(x: int, y: int) -> int:
    return vmath.floor_divide(x, y)


@elementwise
def div_scalar_float(x: float, y: float) -> float:
    return x / y


@elementwise
def div_scalar_float_trunc(x: float, y: float) -> float:
    return vmath.trunc(x / y)


@elementwise
def div_scalar_float_floor(x: float, y: float) -> float:
    return vmath.floor_divide(x, y)


@elementwise
def floor_divide_scalar(x: Number, y: Number) -> Number:
    return vmath.floor_divide(x, y)


@elementwise
def fmod_scalar(x: Number, y: Number) -> Number:
    return vmath.fmod(x, y)


@elementwise
def hypot_scalar(x: float, y: float) -> float:
    return vmath.hypot(x, y)


@elementwise
def lerp_scalar(x: float, end: float, weight: float) -> float:
    real = type(x)
    span = end - x
    return vmath.where(abs(weight) < real(0.5), x + weight * span, end - span * (real(1) - weight))


@elementwise
def maximum_scalar(x: Number, y: Number) -> Number:
    return vmath.maximum(x, y)


@elementwise
def minimum_scalar(x: Number, y: Number) -> Number:
    return vmath.minimum(x, y)


@elementwise
def mul_scalar(x: Number, y: Number) -> Number:
    return x * y


@elementwise
def neg_scalar(x: Number) -> Number:
    return -x


@elementwise
def pow_scalar(x: Number, exponent: Number) -> Number:
    return vmath.power(x, exponent)


@elementwise
def reciprocal_scalar(x: float) -> float:
    real = type(x)
    return real(1) / x


@elementwise
def remainder_scalar(x: Number, y: Number) -> Number:
    return vmath.remainder(x, y)


@elementwise
def rsqrt_scalar(x: float) -> float:
    real = type(x)
    return real(1) / vmath.sqrt(x)


@elementwise
def sign_scalar(x: int) -> int:
    integer = type(x)
    chosen = integer(vmath.where(x > integer(0), integer(1), integer(0)))
    return chosen - integer(vmath.where(x < integer(0), integer(1), integer(0)))


@elementwise
def sign_scalar_float(x: float) -> float:
    real = type(x)
    chosen = vmath.where(x > real(0), real(1), real(0))
    return chosen - vmath.where(x < real(0), real(1), real(0))


@elementwise
def sqrt_scalar(x: float) -> float:
    return vmath.sqrt(x)


@elementwise
def square_scalar(x: Number) -> Number:
    return x * x


@elementwise
def sub_scalar(x: int, y: int, alpha: int) -> int:
    integer = type(x)
    return x - integer(alpha * y)


@elementwise
def sub_scalar_alpha_1(x: int, y: int) -> int:
    return x - y


@elementwise
def sub_scalar_float(x: float, y: float, alpha: float) -> float:
    return x - alpha * y


@elementwise
def sub_scalar_float_alpha_1(x: float, y: float) -> float:
    return x - y


@elementwise
def where_scalar(condition: bool, x: Number, y: Number) -> Number:
    return vmath.where(condition, x, y)


class ArithmeticKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _add(self, x: Array, y: Array) -> Array:
        return _add_scalar(x, y)

    def _div(self, x: Array, y: Array) -> Array:
        return _div_scalar(x, y)

    def _sub(self, x: Array, y: Array) -> Array:
        return _sub_scalar(x, y)

    def abs(self, x: Array) -> Array:
        return abs_scalar(x)

    def add(self, x: Array, y: Array, alpha: Scalar) -> Array:
        if kind_of(x.dtype) is Float:
            if alpha == 1:
                return add_scalar_float_alpha_1(x, y)
            return add_scalar_float(x, y, alpha)
        if alpha == 1:
            return add_scalar_alpha_1(x, y)
        return add_scalar(x, y, alpha)

    def clamp(self, x: Array, min: Array | None, max: Array | None) -> Array:
        if kind_of(x.dtype) is Float:
            if min is None:
                if max is None:
                    return clamp_scalar_float_no_min_no_max(x)
                return clamp_scalar_float_no_min(x, max)
            if max is None:
                return clamp_scalar_float_no_max(x, min)
            return clamp_scalar_float(x, min, max)
        if min is None:
            if max is None:
                return clamp_scalar_no_min_no_max(x)
            return clamp_scalar_no_min(x, max)
        if max is None:
            return clamp_scalar_no_max(x, min)
        return clamp_scalar(x, min, max)

    def copysign(self, x: Array, y: Array) -> Array:
        return copysign_scalar(x, y)

    def div(self, x: Array, y: Array, rounding_mode: Literal["trunc", "floor"] | None) -> Array:
        if kind_of(x.dtype) is Float:
            if rounding_mode == "floor":
                return div_scalar_float_floor(x, y)
            if rounding_mode == "trunc":
                return div_scalar_float_trunc(x, y)
            return div_scalar_float(x, y)
        if rounding_mode == "floor":
            return div_scalar_floor(x, y)
        return div_scalar(x, y)

    def floor_divide(self, x: Array, y: Array) -> Array:
        return floor_divide_scalar(x, y)

    def fmod(self, x: Array, y: Array) -> Array:
        return fmod_scalar(x, y)

    def hypot(self, x: Array, y: Array) -> Array:
        return hypot_scalar(x, y)

    def lerp(self, x: Array, end: Array, weight: Array) -> Array:
        return lerp_scalar(x, end, weight)

    def maximum(self, x: Array, y: Array) -> Array:
        return maximum_scalar(x, y)

    def minimum(self, x: Array, y: Array) -> Array:
        return minimum_scalar(x, y)

    def mul(self, x: Array, y: Array) -> Array:
        return mul_scalar(x, y)

    def neg(self, x: Array) -> Array:
        return neg_scalar(x)

    def pow(self, x: Array, exponent: Array) -> Array:
        return pow_scalar(x, exponent)

    def reciprocal(self, x: Array) -> Array:
        return reciprocal_scalar(x)

    def remainder(self, x: Array, y: Array) -> Array:
        return remainder_scalar(x, y)

    def rsqrt(self, x: Array) -> Array:
        return rsqrt_scalar(x)

    def sign(self, x: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return sign_scalar_float(x)
        return sign_scalar(x)

    def sqrt(self, x: Array) -> Array:
        return sqrt_scalar(x)

    def square(self, x: Array) -> Array:
        return square_scalar(x)

    def sub(self, x: Array, y: Array, alpha: Scalar) -> Array:
        if kind_of(x.dtype) is Float:
            if alpha == 1:
                return sub_scalar_float_alpha_1(x, y)
            return sub_scalar_float(x, y, alpha)
        if alpha == 1:
            return sub_scalar_alpha_1(x, y)
        return sub_scalar(x, y, alpha)

    def where(self, condition: Array, x: Array, y: Array) -> Array:
        return where_scalar(condition, x, y)
