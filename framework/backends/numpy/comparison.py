"""The numpy kernels for the comparison ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, elementwise, stored_dtype
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, kind_of
from framework.trait.kinds import Float, Int


class ComparisonKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def eq(self, x: Array, y: Array) -> Values:
        return x == y

    @elementwise
    def fmax(self, x: Array, y: Array) -> Values:
        return np.where((x >= y) | (y != y), x, y)

    @elementwise
    def fmin(self, x: Array, y: Array) -> Values:
        return np.where((x <= y) | (y != y), x, y)

    @elementwise
    def ge(self, x: Array, y: Array) -> Values:
        return x >= y

    @elementwise
    def gt(self, x: Array, y: Array) -> Values:
        return x > y

    @elementwise
    def heaviside(self, x: Array, values: Array) -> Values:
        return np.where(x == 0, values, np.where(x > 0, np.asarray(1, x.dtype), 0))

    @elementwise
    def isclose(self, x: Array, y: Array, rtol: float, atol: float, equal_nan: bool) -> Values:
        if equal_nan:
            gap = np.abs(x - y)
            both = (np.abs(gap) < math.inf) & (gap <= atol + rtol * np.abs(y))
            close = (x == y) | both
            return close | ((x != x) & (y != y))
        gap = np.abs(x - y)
        both = (np.abs(gap) < math.inf) & (gap <= atol + rtol * np.abs(y))
        return (x == y) | both

    @elementwise
    def isfinite(self, x: Array) -> Values:
        if kind_of(stored_dtype(x)) is Float:
            return np.abs(x) < math.inf
        if kind_of(stored_dtype(x)) is Int:
            return np.asarray(True, np.bool)
        return np.asarray(True, x.dtype)

    @elementwise
    def isinf(self, x: Array) -> Values:
        if kind_of(stored_dtype(x)) is Float:
            return np.abs(x) == math.inf
        if kind_of(stored_dtype(x)) is Int:
            return np.asarray(False, np.bool)
        return np.asarray(False, x.dtype)

    @elementwise
    def isnan(self, x: Array) -> Values:
        return x != x

    @elementwise
    def le(self, x: Array, y: Array) -> Values:
        return x <= y

    @elementwise
    def lt(self, x: Array, y: Array) -> Values:
        return x < y

    @elementwise
    def ne(self, x: Array, y: Array) -> Values:
        return x != y

    @elementwise
    def signbit(self, x: Array) -> Values:
        if kind_of(stored_dtype(x)) is Float:
            return np.copysign(1.0, x) < 0
        return np.copysign(1.0, np.asarray(x, np.float32)) < 0
