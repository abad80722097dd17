"""The numpy kernels for the trigonometric ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class TrigonometricKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def acos(self, x: Array) -> Values:
        return np.acos(x)

    @elementwise
    def acosh(self, x: Array) -> Values:
        return np.acosh(x)

    @elementwise
    def asin(self, x: Array) -> Values:
        return np.asin(x)

    @elementwise
    def asinh(self, x: Array) -> Values:
        return np.asinh(x)

    @elementwise
    def atan(self, x: Array) -> Values:
        return np.atan(x)

    @elementwise
    def atan2(self, y: Array, x: Array) -> Values:
        return np.atan2(y, x)

    @elementwise
    def atanh(self, x: Array) -> Values:
        return np.atanh(x)

    @elementwise
    def cos(self, x: Array) -> Values:
        return np.cos(x)

    @elementwise
    def cosh(self, x: Array) -> Values:
        return np.cosh(x)

    @elementwise
    def deg2rad(self, x: Array) -> Values:
        return x * (math.pi / 180)

    @elementwise
    def rad2deg(self, x: Array) -> Values:
        return x * (180 / math.pi)

    @elementwise
    def sin(self, x: Array) -> Values:
        return np.sin(x)

    @elementwise
    def sinc(self, x: Array) -> Values:
        angle = math.pi * x
        squared = angle * angle
        series = 1 - squared * (
            1 / 6 - squared * (1 / 120 - squared * (1 / 5040 - squared * (1 / 362880)))
        )
        return np.where(np.abs(angle) < 0.1, series, np.sin(angle) / angle)

    @elementwise
    def sinh(self, x: Array) -> Values:
        return np.sinh(x)

    @elementwise
    def tan(self, x: Array) -> Values:
        return np.tan(x)

    @elementwise
    def tanh(self, x: Array) -> Values:
        return np.tanh(x)
