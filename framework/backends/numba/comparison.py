"""The numba kernels for the comparison ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.jit import Number
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, kind_of
from framework.trait.kinds import Float, Int


@elementwise
def eq_scalar(x: Number, y: Number) -> bool:
    return x == y


@elementwise
def fmax_scalar(x: Number, y: Number) -> Number:
    return vmath.where((x >= y) | (y != y), x, y)


@pointwise
def fmax__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        either = (x[i] >= y[i]) | (y[i] != y[i])
        chosen = vmath.where(either, grad[i], real(0))
        selected = vmath.where(either, real(0), grad[i])
        x_grad[i] = chosen
        y_grad[i] = selected


@elementwise
def fmin_scalar(x: Number, y: Number) -> Number:
    return vmath.where((x <= y) | (y != y), x, y)


@pointwise
def fmin__row_backward(
    columns: Length,
    grad: Row[float],
    x: Row[float],
    y: Row[float],
    x_grad: Out[float],
    y_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        either = (x[i] <= y[i]) | (y[i] != y[i])
        chosen = vmath.where(either, grad[i], real(0))
        selected = vmath.where(either, real(0), grad[i])
        x_grad[i] = chosen
        y_grad[i] = selected


@elementwise
def ge_scalar(x: Number, y: Number) -> bool:
    return x >= y


@elementwise
def gt_scalar(x: Number, y: Number) -> bool:
    return x > y


@elementwise
def heaviside_scalar(x: int, values: int) -> int:
    integer = type(x)
    return vmath.where(
        x == integer(0), values, integer(vmath.where(x > integer(0), integer(1), integer(0)))
    )


@elementwise
def heaviside_scalar_float(x: float, values: float) -> float:
    real = type(x)
    return vmath.where(x == real(0), values, vmath.where(x > real(0), real(1), real(0)))


@elementwise
def isclose_scalar(x: float, y: float, atol: float, rtol: float) -> bool:
    real = type(x)
    gap = abs(x - y)
    both = (abs(gap) < real(math.inf)) & (gap <= atol + rtol * abs(y))
    return (x == y) | both


@elementwise
def isclose_scalar_equal_nan(x: float, y: float, atol: float, rtol: float) -> bool:
    real = type(x)
    gap = abs(x - y)
    both = (abs(gap) < real(math.inf)) & (gap <= atol + rtol * abs(y))
    close = (x == y) | both
    return close | ((x != x) & (y != y))


@elementwise
def isfinite_scalar(x: bool) -> bool:
    return True


@elementwise
def isfinite_scalar_int(x: int) -> bool:
    return True


@elementwise
def isfinite_scalar_float(x: float) -> bool:
    real = type(x)
    return abs(x) < real(math.inf)


@elementwise
def isinf_scalar(x: bool) -> bool:
    return False


@elementwise
def isinf_scalar_int(x: int) -> bool:
    return False


@elementwise
def isinf_scalar_float(x: float) -> bool:
    real = type(x)
    return abs(x) == real(math.inf)


@elementwise
def isnan_scalar(x: Number) -> bool:
    return x != x


@elementwise
def le_scalar(x: Number, y: Number) -> bool:
    return x <= y


@elementwise
def lt_scalar(x: Number, y: Number) -> bool:
    return x < y


@elementwise
def ne_scalar(x: Number, y: Number) -> bool:
    return x != y


@elementwise
def signbit_scalar(x: int) -> bool:
    return vmath.copysign(vmath.float32(1.0), vmath.float32(x)) < vmath.float32(0)


@elementwise
def signbit_scalar_float(x: float) -> bool:
    real = type(x)
    return vmath.copysign(real(1.0), x) < real(0)


class ComparisonKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def eq(self, x: Array, y: Array) -> Array:
        return eq_scalar(x, y)

    def fmax(self, x: Array, y: Array) -> Array:
        return fmax_scalar(x, y)

    def fmax__backward(self, wanted: Wanted, grad: Array, x: Array, y: Array) -> Gradients[Array]:
        return fmax__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def fmin(self, x: Array, y: Array) -> Array:
        return fmin_scalar(x, y)

    def fmin__backward(self, wanted: Wanted, grad: Array, x: Array, y: Array) -> Gradients[Array]:
        return fmin__row_backward.gradients(grad.shape, wanted, grad, x, y)

    def ge(self, x: Array, y: Array) -> Array:
        return ge_scalar(x, y)

    def gt(self, x: Array, y: Array) -> Array:
        return gt_scalar(x, y)

    def heaviside(self, x: Array, values: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return heaviside_scalar_float(x, values)
        return heaviside_scalar(x, values)

    def isclose(self, x: Array, y: Array, rtol: float, atol: float, equal_nan: bool) -> Array:
        if equal_nan:
            return isclose_scalar_equal_nan(x, y, atol, rtol)
        return isclose_scalar(x, y, atol, rtol)

    def isfinite(self, x: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return isfinite_scalar_float(x)
        if kind_of(x.dtype) is Int:
            return isfinite_scalar_int(x)
        return isfinite_scalar(x)

    def isinf(self, x: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return isinf_scalar_float(x)
        if kind_of(x.dtype) is Int:
            return isinf_scalar_int(x)
        return isinf_scalar(x)

    def isnan(self, x: Array) -> Array:
        return isnan_scalar(x)

    def le(self, x: Array, y: Array) -> Array:
        return le_scalar(x, y)

    def lt(self, x: Array, y: Array) -> Array:
        return lt_scalar(x, y)

    def ne(self, x: Array, y: Array) -> Array:
        return ne_scalar(x, y)

    def signbit(self, x: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return signbit_scalar_float(x)
        return signbit_scalar(x)
