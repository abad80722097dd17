"""The numpy kernels for the shape ops."""

from __future__ import annotations

import numpy as np

from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class ShapeKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _expand(self, x: Array, size: tuple[int, ...]) -> Array:
        return np.broadcast_to(x, size)

    def _flip(self, x: Array, dims: tuple[int, ...]) -> Array:
        return np.flip(x, dims) if dims else x.view()

    def _permute(self, x: Array, dims: tuple[int, ...]) -> Array:
        return x.transpose(dims)

    def _reshape(self, x: Array, shape: tuple[int, ...]) -> Array:
        return x.reshape(shape)
