"""The numba kernels for the trigonometric ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def acos_scalar(x: float) -> float:
    return vmath.acos(x)


@elementwise
def acos_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return -grad / vmath.sqrt((real(1) - x) * (real(1) + x))


@elementwise
def acosh_scalar(x: float) -> float:
    return vmath.acosh(x)


@elementwise
def acosh_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / (vmath.sqrt(x - real(1)) * vmath.sqrt(x + real(1)))


@elementwise
def asin_scalar(x: float) -> float:
    return vmath.asin(x)


@elementwise
def asin_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / vmath.sqrt((real(1) - x) * (real(1) + x))


@elementwise
def asinh_scalar(x: float) -> float:
    return vmath.asinh(x)


@elementwise
def asinh_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / vmath.hypot(x, real(1))


@elementwise
def atan_scalar(x: float) -> float:
    return vmath.atan(x)


@elementwise
def atan_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / (real(1) + x * x)


@elementwise
def atan2_scalar(y: float, x: float) -> float:
    return vmath.atan2(y, x)


@pointwise
def atan2__row_backward(
    columns: Length,
    grad: Row[float],
    y: Row[float],
    x: Row[float],
    y_grad: Out[float],
    x_grad: Out[float],
) -> None:
    real = type(grad[0])
    for i in range(columns):
        radius = vmath.hypot(x[i], y[i])
        is_equal = radius == real(0)
        chosen = vmath.where(is_equal, real(0), grad[i] * (x[i] / radius) / radius)
        selected = vmath.where(is_equal, real(0), -grad[i] * (y[i] / radius) / radius)
        y_grad[i] = chosen
        x_grad[i] = selected


@elementwise
def atanh_scalar(x: float) -> float:
    return vmath.atanh(x)


@elementwise
def atanh_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    return grad / ((real(1) - x) * (real(1) + x))


@elementwise
def cos_scalar(x: float) -> float:
    return vmath.cos(x)


@elementwise
def cos_scalar_backward(grad: float, x: float) -> float:
    return -grad * vmath.sin(x)


@elementwise
def cosh_scalar(x: float) -> float:
    return vmath.cosh(x)


@elementwise
def cosh_scalar_backward(grad: float, x: float) -> float:
    return grad * vmath.sinh(x)


@elementwise
def deg2rad_scalar(x: float) -> float:
    real = type(x)
    return x * real(math.pi / 180)


@elementwise
def deg2rad_scalar_backward(grad: float) -> float:
    real = type(grad)
    return real(math.pi) * grad / real(180)


@elementwise
def rad2deg_scalar(x: float) -> float:
    real = type(x)
    return x * real(180 / math.pi)


@elementwise
def rad2deg_scalar_backward(grad: float) -> float:
    real = type(grad)
    return real(180) * grad / real(math.pi)


@elementwise
def sin_scalar(x: float) -> float:
    return vmath.sin(x)


@elementwise
def sin_scalar_backward(grad: float, x: float) -> float:
    return grad * vmath.cos(x)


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
def sinc_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    angle = real(math.pi) * x
    squared_slope = real(2 * math.pi) * angle
    squared = angle * angle
    difference = real(1 / 5040) - squared * real(1 / 362880)
    difference_2 = real(1 / 120) - squared * difference
    product = (
        squared_slope * difference_2
        - (squared_slope * difference - squared_slope * squared / real(362880)) * squared
    ) * squared
    series_slope = -(squared_slope * (real(1 / 6) - squared * difference_2) - product)
    ratio_slope = (
        real(math.pi) * vmath.cos(angle) / angle - real(math.pi) * vmath.sin(angle) / angle / angle
    )
    return grad * vmath.where(abs(angle) < real(0.1), series_slope, ratio_slope)


@elementwise
def sinh_scalar(x: float) -> float:
    return vmath.sinh(x)


@elementwise
def sinh_scalar_backward(grad: float, x: float) -> float:
    return grad * vmath.cosh(x)


@elementwise
def tan_scalar(x: float) -> float:
    return vmath.tan(x)


@elementwise
def tan_scalar_backward(grad: float, out: float) -> float:
    real = type(grad)
    return grad * (real(1) + out * out)


@elementwise
def tanh_scalar(x: float) -> float:
    return vmath.tanh(x)


@elementwise
def tanh_scalar_backward(grad: float, x: float) -> float:
    real = type(grad)
    decay = vmath.exp(real(2) * vmath.where(x < real(0), x, -x))
    total = real(1) + decay
    return grad * (real(4) * decay / (total * total))


class TrigonometricKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def acos(self, x: Array) -> Array:
        return acos_scalar(x)

    def acos__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [acos_scalar_backward(grad, x)]

    def acosh(self, x: Array) -> Array:
        return acosh_scalar(x)

    def acosh__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [acosh_scalar_backward(grad, x)]

    def asin(self, x: Array) -> Array:
        return asin_scalar(x)

    def asin__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [asin_scalar_backward(grad, x)]

    def asinh(self, x: Array) -> Array:
        return asinh_scalar(x)

    def asinh__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [asinh_scalar_backward(grad, x)]

    def atan(self, x: Array) -> Array:
        return atan_scalar(x)

    def atan__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [atan_scalar_backward(grad, x)]

    def atan2(self, y: Array, x: Array) -> Array:
        return atan2_scalar(y, x)

    def atan2__backward(self, wanted: Wanted, grad: Array, y: Array, x: Array) -> Gradients[Array]:
        return atan2__row_backward.gradients(grad.shape, wanted, grad, y, x)

    def atanh(self, x: Array) -> Array:
        return atanh_scalar(x)

    def atanh__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [atanh_scalar_backward(grad, x)]

    def cos(self, x: Array) -> Array:
        return cos_scalar(x)

    def cos__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [cos_scalar_backward(grad, x)]

    def cosh(self, x: Array) -> Array:
        return cosh_scalar(x)

    def cosh__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [cosh_scalar_backward(grad, x)]

    def deg2rad(self, x: Array) -> Array:
        return deg2rad_scalar(x)

    def deg2rad__backward(self, wanted: Wanted, grad: Array) -> Gradients[Array]:
        return [deg2rad_scalar_backward(grad)]

    def rad2deg(self, x: Array) -> Array:
        return rad2deg_scalar(x)

    def rad2deg__backward(self, wanted: Wanted, grad: Array) -> Gradients[Array]:
        return [rad2deg_scalar_backward(grad)]

    def sin(self, x: Array) -> Array:
        return sin_scalar(x)

    def sin__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [sin_scalar_backward(grad, x)]

    def sinc(self, x: Array) -> Array:
        return sinc_scalar(x)

    def sinc__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [sinc_scalar_backward(grad, x)]

    def sinh(self, x: Array) -> Array:
        return sinh_scalar(x)

    def sinh__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [sinh_scalar_backward(grad, x)]

    def tan(self, x: Array) -> Array:
        return tan_scalar(x)

    def tan__backward(self, wanted: Wanted, grad: Array, out: Array) -> Gradients[Array]:
        return [tan_scalar_backward(grad, out)]

    def tanh(self, x: Array) -> Array:
        return tanh_scalar(x)

    def tanh__backward(self, wanted: Wanted, grad: Array, x: Array) -> Gradients[Array]:
        return [tanh_scalar_backward(grad, x)]
