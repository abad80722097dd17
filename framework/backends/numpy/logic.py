"""The numpy kernels for the logic ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, elementwise, stored_dtype
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, kind_of
from framework.trait.kinds import Bool


class LogicKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def bitwise_and(self, x: Array, y: Array) -> Values:
        return x & y

    @elementwise
    def bitwise_left_shift(self, x: Array, y: Array) -> Values:
        return np.left_shift(x, y)

    @elementwise
    def bitwise_not(self, x: Array) -> Values:
        return np.invert(x)

    @elementwise
    def bitwise_or(self, x: Array, y: Array) -> Values:
        return x | y

    @elementwise
    def bitwise_right_shift(self, x: Array, y: Array) -> Values:
        return np.right_shift(x, y)

    @elementwise
    def bitwise_xor(self, x: Array, y: Array) -> Values:
        return x ^ y

    @elementwise
    def logical_and(self, x: Array, y: Array) -> Values:
        if kind_of(stored_dtype(x)) is Bool:
            return x & y
        return np.asarray(x, np.bool) & np.asarray(y, np.bool)

    @elementwise
    def logical_not(self, x: Array) -> Values:
        if kind_of(stored_dtype(x)) is Bool:
            return np.invert(x)
        return np.invert(np.asarray(x, np.bool))

    @elementwise
    def logical_or(self, x: Array, y: Array) -> Values:
        if kind_of(stored_dtype(x)) is Bool:
            return x | y
        return np.asarray(x, np.bool) | np.asarray(y, np.bool)

    @elementwise
    def logical_xor(self, x: Array, y: Array) -> Values:
        if kind_of(stored_dtype(x)) is Bool:
            return x ^ y
        return np.asarray(x, np.bool) ^ np.asarray(y, np.bool)
