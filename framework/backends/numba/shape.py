"""The numba kernels for the shape ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numba.loops.copying import copied
from framework.backends.numba.runtime.threads import THREADED_SIZE
from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class ShapeKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _expand(self, x: Array, size: tuple[int, ...]) -> Array:
        result: Array = get_backend("numpy")._expand(x, size)
        return result

    def _flip(self, x: Array, dims: tuple[int, ...]) -> Array:
        result: Array = get_backend("numpy")._flip(x, dims)
        return result

    def _permute(self, x: Array, dims: tuple[int, ...]) -> Array:
        result: Array = get_backend("numpy")._permute(x, dims)
        return result

    def _reshape(self, x: Array, shape: tuple[int, ...]) -> Array:
        if x.size < THREADED_SIZE:
            return x.reshape(shape)
        try:
            return np.reshape(x, shape, copy=False)
        except ValueError:  # no strides express the new shape
            return copied(x, x.dtype).reshape(shape)
