"""The numba kernels for the slicing ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array
from framework.trait.registry import get_backend


class SlicingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _slice(self, x: Array, dim: int, start: int, stop: int, step: int) -> Array:
        result: Array = get_backend("numpy")._slice(x, dim, start, stop, step)
        return result

    def _split(self, x: Array, sizes: tuple[int, ...], dim: int) -> tuple[Array, ...]:
        result: tuple[Array, ...] = get_backend("numpy")._split(x, sizes, dim)
        return result

    def _unslice(self, x: Array, dim: int, start: int, step: int, size: int) -> Array:
        result: Array = get_backend("numpy")._unslice(x, dim, start, step, size)
        return result
