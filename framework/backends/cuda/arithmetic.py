"""The cuda kernels for the arithmetic ops."""

from __future__ import annotations

from typing import Literal

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Scalar, kind_of
from framework.trait.kinds import Float


@elementwise
def _add_scalar() -> str:
    return """
    Number _add_scalar(Number x, Number y) {
        return x + y;
    }"""


@elementwise
def _div_scalar() -> str:
    return """
    Real _div_scalar(Real x, Real y) {
        return x / y;
    }"""


@elementwise
def _sub_scalar() -> str:
    return """
    Number _sub_scalar(Number x, Number y) {
        return x - y;
    }"""


@elementwise
def abs_scalar() -> str:
    return """
    Number abs_scalar(Number x) {
        return op::abs(x);
    }"""


@elementwise
def add_scalar() -> str:
    return """
    Number add_scalar(Number x, Number y, Number alpha) {
        return x + alpha * y;
    }"""


@elementwise
def add_scalar_alpha_1() -> str:
    return """
    Number add_scalar_alpha_1(Number x, Number y) {
        return x + y;
    }"""


@elementwise
def clamp_scalar() -> str:
    return """
    Number clamp_scalar(Number x, Number min, Number max) {
        auto raised = op::maximum(x, min);
        return op::minimum(raised, max);
    }"""


@elementwise
def clamp_scalar_no_max() -> str:
    return """
    Number clamp_scalar_no_max(Number x, Number min) {
        return op::maximum(x, min);
    }"""


@elementwise
def clamp_scalar_no_min() -> str:
    return """
    Number clamp_scalar_no_min(Number x, Number max) {
        return op::minimum(x, max);
    }"""


@elementwise
def clamp_scalar_no_min_no_max() -> str:
    return """
    Number clamp_scalar_no_min_no_max(Number x) {
        return x;
    }"""


@elementwise
def copysign_scalar() -> str:
    return """
    Real copysign_scalar(Real x, Real y) {
        return op::copysign(x, y);
    }"""


@elementwise
def div_scalar() -> str:
    return """
    Integer div_scalar(Integer x, Integer y) {
        return op::floor_divide(x - op::fmod(x, y), y);
    }"""


@elementwise
def div_scalar_floor() -> str:
    return """
    Integer div_scalar_floor(Integer x, Integer y) {
        return op::floor_divide(x, y);
    }"""


@elementwise
def div_scalar_float() -> str:
    return """
    Real div_scalar_float(Real x, Real y) {
        return x / y;
    }"""


@elementwise
def div_scalar_float_trunc() -> str:
    return """
    Real div_scalar_float_trunc(Real x, Real y) {
        return op::trunc(x / y);
    }"""


@elementwise
def div_scalar_float_floor() -> str:
    return """
    Real div_scalar_float_floor(Real x, Real y) {
        return op::floor_divide(x, y);
    }"""


@elementwise
def floor_divide_scalar() -> str:
    return """
    Number floor_divide_scalar(Number x, Number y) {
        return op::floor_divide(x, y);
    }"""


@elementwise
def fmod_scalar() -> str:
    return """
    Number fmod_scalar(Number x, Number y) {
        return op::fmod(x, y);
    }"""


@elementwise
def hypot_scalar() -> str:
    return """
    Real hypot_scalar(Real x, Real y) {
        return op::hypot(x, y);
    }"""


@elementwise
def lerp_scalar() -> str:
    return """
    Real lerp_scalar(Real x, Real end, Real weight) {
        auto span = end - x;
        return op::where(op::abs(weight) < Real(0.5), x + weight * span, end - span * (Real(1.0) - weight));
    }"""


@elementwise
def maximum_scalar() -> str:
    return """
    Number maximum_scalar(Number x, Number y) {
        return op::maximum(x, y);
    }"""


@elementwise
def minimum_scalar() -> str:
    return """
    Number minimum_scalar(Number x, Number y) {
        return op::minimum(x, y);
    }"""


@elementwise
def mul_scalar() -> str:
    return """
    Number mul_scalar(Number x, Number y) {
        return x * y;
    }"""


@elementwise
def neg_scalar() -> str:
    return """
    Number neg_scalar(Number x) {
        return -x;
    }"""


@elementwise
def pow_scalar() -> str:
    return """
    Number pow_scalar(Number x, Number exponent) {
        return op::pow(x, exponent);
    }"""


@elementwise
def reciprocal_scalar() -> str:
    return """
    Real reciprocal_scalar(Real x) {
        return Real(1.0) / x;
    }"""


@elementwise
def remainder_scalar() -> str:
    return """
    Number remainder_scalar(Number x, Number y) {
        return op::remainder(x, y);
    }"""


@elementwise
def rsqrt_scalar() -> str:
    return """
    Real rsqrt_scalar(Real x) {
        return Real(1.0) / op::sqrt(x);
    }"""


@elementwise
def sign_scalar() -> str:
    return """
    Integer sign_scalar(Integer x) {
        auto chosen = op::where(x > Integer(0), Integer(1), Integer(0));
        return chosen - op::where(x < Integer(0), Integer(1), Integer(0));
    }"""


@elementwise
def sign_scalar_float() -> str:
    return """
    Real sign_scalar_float(Real x) {
        auto chosen = op::where(x > Real(0.0), Real(1.0), Real(0.0));
        return chosen - op::where(x < Real(0.0), Real(1.0), Real(0.0));
    }"""


@elementwise
def sqrt_scalar() -> str:
    return """
    Real sqrt_scalar(Real x) {
        return op::sqrt(x);
    }"""


@elementwise
def square_scalar() -> str:
    return """
    Number square_scalar(Number x) {
        return x * x;
    }"""


@elementwise
def sub_scalar() -> str:
    return """
    Number sub_scalar(Number x, Number y, Number alpha) {
        return x - alpha * y;
    }"""


@elementwise
def sub_scalar_alpha_1() -> str:
    return """
    Number sub_scalar_alpha_1(Number x, Number y) {
        return x - y;
    }"""


@elementwise
def where_scalar() -> str:
    return """
    Number where_scalar(bool condition, Number x, Number y) {
        return op::where(condition, x, y);
    }"""


class ArithmeticKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _add(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _add_scalar(x, y)

    def _div(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _div_scalar(x, y)

    def _sub(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return _sub_scalar(x, y)

    def abs(self, x: DeviceArray) -> DeviceArray:
        return abs_scalar(x)

    def add(self, x: DeviceArray, y: DeviceArray, alpha: Scalar) -> DeviceArray:
        if alpha == 1:
            return add_scalar_alpha_1(x, y)
        return add_scalar(x, y, alpha)

    def clamp(
        self, x: DeviceArray, min: DeviceArray | None, max: DeviceArray | None
    ) -> DeviceArray:
        if min is None:
            if max is None:
                return clamp_scalar_no_min_no_max(x)
            return clamp_scalar_no_min(x, max)
        if max is None:
            return clamp_scalar_no_max(x, min)
        return clamp_scalar(x, min, max)

    def copysign(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return copysign_scalar(x, y)

    def div(
        self, x: DeviceArray, y: DeviceArray, rounding_mode: Literal["trunc", "floor"] | None
    ) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            if rounding_mode == "floor":
                return div_scalar_float_floor(x, y)
            if rounding_mode == "trunc":
                return div_scalar_float_trunc(x, y)
            return div_scalar_float(x, y)
        if rounding_mode == "floor":
            return div_scalar_floor(x, y)
        return div_scalar(x, y)

    def floor_divide(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return floor_divide_scalar(x, y)

    def fmod(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return fmod_scalar(x, y)

    def hypot(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return hypot_scalar(x, y)

    def lerp(self, x: DeviceArray, end: DeviceArray, weight: DeviceArray) -> DeviceArray:
        return lerp_scalar(x, end, weight)

    def maximum(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return maximum_scalar(x, y)

    def minimum(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return minimum_scalar(x, y)

    def mul(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return mul_scalar(x, y)

    def neg(self, x: DeviceArray) -> DeviceArray:
        return neg_scalar(x)

    def pow(self, x: DeviceArray, exponent: DeviceArray) -> DeviceArray:
        return pow_scalar(x, exponent)

    def reciprocal(self, x: DeviceArray) -> DeviceArray:
        return reciprocal_scalar(x)

    def remainder(self, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return remainder_scalar(x, y)

    def rsqrt(self, x: DeviceArray) -> DeviceArray:
        return rsqrt_scalar(x)

    def sign(self, x: DeviceArray) -> DeviceArray:
        if kind_of(x.dtype) is Float:
            return sign_scalar_float(x)
        return sign_scalar(x)

    def sqrt(self, x: DeviceArray) -> DeviceArray:
        return sqrt_scalar(x)

    def square(self, x: DeviceArray) -> DeviceArray:
        return square_scalar(x)

    def sub(self, x: DeviceArray, y: DeviceArray, alpha: Scalar) -> DeviceArray:
        if alpha == 1:
            return sub_scalar_alpha_1(x, y)
        return sub_scalar(x, y, alpha)

    def where(self, condition: DeviceArray, x: DeviceArray, y: DeviceArray) -> DeviceArray:
        return where_scalar(condition, x, y)
