"""The numba kernels for the logic ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.jit import Number
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, kind_of
from framework.trait.kinds import Bool


@elementwise
def bitwise_and_scalar(x: int, y: int) -> int:
    return x & y


@elementwise
def bitwise_left_shift_scalar(x: int, y: int) -> int:
    return vmath.left_shift(x, y)


@elementwise
def bitwise_not_scalar(x: int) -> int:
    return vmath.invert(x)


@elementwise
def bitwise_or_scalar(x: int, y: int) -> int:
    return x | y


@elementwise
def bitwise_right_shift_scalar(x: int, y: int) -> int:
    return vmath.right_shift(x, y)


@elementwise
def bitwise_xor_scalar(x: int, y: int) -> int:
    return x ^ y


@elementwise
def logical_and_scalar(x: Number, y: Number) -> bool:
    return bool(x) & bool(y)


@elementwise
def logical_and_scalar_bool(x: bool, y: bool) -> bool:
    return x & y


@elementwise
def logical_not_scalar(x: Number) -> bool:
    return vmath.invert(bool(x))


@elementwise
def logical_not_scalar_bool(x: bool) -> bool:
    return vmath.invert(x)


@elementwise
def logical_or_scalar(x: Number, y: Number) -> bool:
    return bool(x) | bool(y)


@elementwise
def logical_or_scalar_bool(x: bool, y: bool) -> bool:
    return x | y


@elementwise
def logical_xor_scalar(x: Number, y: Number) -> bool:
    return bool(x) ^ bool(y)


@elementwise
def logical_xor_scalar_bool(x: bool, y: bool) -> bool:
    return x ^ y


class LogicKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def bitwise_and(self, x: Array, y: Array) -> Array:
        return bitwise_and_scalar(x, y)

    def bitwise_left_shift(self, x: Array, y: Array) -> Array:
        return bitwise_left_shift_scalar(x, y)

    def bitwise_not(self, x: Array) -> Array:
        return bitwise_not_scalar(x)

    def bitwise_or(self, x: Array, y: Array) -> Array:
        return bitwise_or_scalar(x, y)

    def bitwise_right_shift(self, x: Array, y: Array) -> Array:
        return bitwise_right_shift_scalar(x, y)

    def bitwise_xor(self, x: Array, y: Array) -> Array:
        return bitwise_xor_scalar(x, y)

    def logical_and(self, x: Array, y: Array) -> Array:
        if kind_of(x.dtype) is Bool:
            return logical_and_scalar_bool(x, y)
        return logical_and_scalar(x, y)

    def logical_not(self, x: Array) -> Array:
        if kind_of(x.dtype) is Bool:
            return logical_not_scalar_bool(x)
        return logical_not_scalar(x)

    def logical_or(self, x: Array, y: Array) -> Array:
        if kind_of(x.dtype) is Bool:
            return logical_or_scalar_bool(x, y)
        return logical_or_scalar(x, y)

    def logical_xor(self, x: Array, y: Array) -> Array:
        if kind_of(x.dtype) is Bool:
            return logical_xor_scalar_bool(x, y)
        return logical_xor_scalar(x, y)
