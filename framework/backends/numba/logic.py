"""The numba kernels for the logic ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, kind_of
from framework.trait.kinds import Float, Int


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
def logical_and_scalar(x: bool, y: bool) -> bool:
    return x & y


@elementwise
def logical_and_scalar_int(x: int, y: int) -> bool:
    return bool(x) & bool(y)


@elementwise
def logical_and_scalar_float(x: float, y: float) -> bool:
    return bool(x) & bool(y)


@elementwise
def logical_not_scalar(x: bool) -> bool:
    return vmath.invert(x)


@elementwise
def logical_not_scalar_int(x: int) -> bool:
    return vmath.invert(bool(x))


@elementwise
def logical_not_scalar_float(x: float) -> bool:
    return vmath.invert(bool(x))


@elementwise
def logical_or_scalar(x: bool, y: bool) -> bool:
    return x | y


@elementwise
def logical_or_scalar_int(x: int, y: int) -> bool:
    return bool(x) | bool(y)


@elementwise
def logical_or_scalar_float(x: float, y: float) -> bool:
    return bool(x) | bool(y)


@elementwise
def logical_xor_scalar(x: bool, y: bool) -> bool:
    return x ^ y


@elementwise
def logical_xor_scalar_int(x: int, y: int) -> bool:
    return bool(x) ^ bool(y)


@elementwise
def logical_xor_scalar_float(x: float, y: float) -> bool:
    return bool(x) ^ bool(y)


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
        if kind_of(x.dtype) is Float:
            return logical_and_scalar_float(x, y)
        if kind_of(x.dtype) is Int:
            return logical_and_scalar_int(x, y)
        return logical_and_scalar(x, y)

    def logical_not(self, x: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return logical_not_scalar_float(x)
        if kind_of(x.dtype) is Int:
            return logical_not_scalar_int(x)
        return logical_not_scalar(x)

    def logical_or(self, x: Array, y: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return logical_or_scalar_float(x, y)
        if kind_of(x.dtype) is Int:
            return logical_or_scalar_int(x, y)
        return logical_or_scalar(x, y)

    def logical_xor(self, x: Array, y: Array) -> Array:
        if kind_of(x.dtype) is Float:
            return logical_xor_scalar_float(x, y)
        if kind_of(x.dtype) is Int:
            return logical_xor_scalar_int(x, y)
        return logical_xor_scalar(x, y)
