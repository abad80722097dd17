"""The numba kernels for the creation ops."""

from __future__ import annotations

import math

import numpy as np

from framework.backends.numba import vmath
from framework.backends.numba.loops.copying import copied
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.threads import THREADED_SIZE
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Scalar, code_of
from framework.trait.registry import get_backend


@elementwise
def _truncated(x: float, like: int) -> int:
    return vmath.to_int(x, type(like))


class CreationKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> Array:
        result: Array = get_backend("numpy")._progression(start, step, length, dtype)
        return result

    def cast(self, x: Array, dtype: DType) -> Array:
        if x.dtype == dtype:
            return x
        if x.size >= THREADED_SIZE:
            truncates = code_of(x.dtype) == "f" and code_of(dtype) in "iu"
            return _truncated(x, np.zeros((), dtype)) if truncates else copied(x, dtype)
        numpy: Backend[Array] = get_backend("numpy")
        return numpy.cast(x, dtype)

    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        if math.prod(size) < THREADED_SIZE:
            return numpy.full(size, fill_value, dtype)
        one = numpy.full((), fill_value, dtype)
        return copied(np.broadcast_to(one, math.prod(size)), dtype).reshape(size)
