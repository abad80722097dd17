"""The numba kernels for the joining ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class JoiningKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def cat(self, tensors: list[Array], dim: int) -> Array:
        numpy: Backend[Array] = get_backend("numpy")
        return numpy.cat(tensors, dim)
