"""The gradients of the trigonometric ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.graph import Tracked, record
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class TrigonometricRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    @widens_gradient
    def acos(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.acos(),
            (x, lambda grad: -grad / ((1 - value) * (1 + value)).sqrt()),
            kernel=("acos", value),
        )

    @widens_gradient
    def acosh(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.acosh(),
            (x, lambda grad: grad / ((value - 1).sqrt() * (value + 1).sqrt())),
            kernel=("acosh", value),
        )

    @widens_gradient
    def asin(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.asin(),
            (x, lambda grad: grad / ((1 - value) * (1 + value)).sqrt()),
            kernel=("asin", value),
        )

    @widens_gradient
    def asinh(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.asinh(), (x, lambda grad: grad / F.hypot(value, 1)), kernel=("asinh", value)
        )

    @widens_gradient
    def atan(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.atan(), (x, lambda grad: grad / (1 + value * value)), kernel=("atan", value)
        )

    @widens_gradient
    def atan2(self, y: Tracked, x: Tracked) -> Tracked:
        y_value = y.value
        x_value = x.value

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            radius = F.hypot(x_value, y_value)
            return F.where(radius == 0, 0, grad * (x_value / radius) / radius)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            radius = F.hypot(x_value, y_value)
            return F.where(radius == 0, 0, -grad * (y_value / radius) / radius)

        return record(
            F.atan2(y_value, x_value), (y, y_grad), (x, x_grad), kernel=("atan2", y_value, x_value)
        )

    @widens_gradient
    def atanh(self, x: Tracked) -> Tracked:
        value = x.value
        return record(
            value.atanh(),
            (x, lambda grad: grad / ((1 - value) * (1 + value))),
            kernel=("atanh", value),
        )

    @widens_gradient
    def cos(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.cos(), (x, lambda grad: -grad * value.sin()), kernel=("cos", value))

    @widens_gradient
    def cosh(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.cosh(), (x, lambda grad: grad * value.sinh()), kernel=("cosh", value))

    @widens_gradient
    def deg2rad(self, x: Tracked) -> Tracked:
        return record(
            x.value.deg2rad(), (x, lambda grad: math.pi * grad / 180), kernel=("deg2rad",)
        )

    @widens_gradient
    def rad2deg(self, x: Tracked) -> Tracked:
        return record(
            x.value.rad2deg(), (x, lambda grad: 180 * grad / math.pi), kernel=("rad2deg",)
        )

    @widens_gradient
    def sin(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.sin(), (x, lambda grad: grad * value.cos()), kernel=("sin", value))

    @widens_gradient
    def sinc(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            angle = math.pi * value
            squared_slope = 2 * math.pi * angle
            squared = angle * angle
            difference = 1 / 5040 - squared * (1 / 362880)
            difference_2 = 1 / 120 - squared * difference
            product = (
                squared_slope * difference_2
                - (squared_slope * difference - squared_slope * squared / 362880) * squared
            ) * squared
            series_slope = -(squared_slope * (1 / 6 - squared * difference_2) - product)
            ratio_slope = math.pi * angle.cos() / angle - math.pi * angle.sin() / angle / angle
            return grad * F.where(angle.abs() < 0.1, series_slope, ratio_slope)

        return record(value.sinc(), (x, x_grad), kernel=("sinc", value))

    @widens_gradient
    def sinh(self, x: Tracked) -> Tracked:
        value = x.value
        return record(value.sinh(), (x, lambda grad: grad * value.cosh()), kernel=("sinh", value))

    @widens_gradient
    def tan(self, x: Tracked) -> Tracked:
        out = x.value.tan()
        return record(out, (x, lambda grad: grad * (1 + out * out)), kernel=("tan", out))

    @widens_gradient
    def tanh(self, x: Tracked) -> Tracked:
        value = x.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            decay = (2 * F.where(value < 0, value, -value)).exp()
            return grad * (4 * decay / (1 + decay).square())

        return record(value.tanh(), (x, x_grad), kernel=("tanh", value))
