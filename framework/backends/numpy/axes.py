"""The numpy kernels for the axes ops."""

from __future__ import annotations

import numpy as np

from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class AxesKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _flip(self, x: Array, dims: tuple[int, ...]) -> Array:
        return np.flip(x, dims) if dims else x.view()

    def _permute(self, x: Array, dims: tuple[int, ...]) -> Array:
        return x.transpose(dims)
