"""The numba kernels for the ranges ops."""

from __future__ import annotations

from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Scalar
from framework.trait.registry import get_backend


class RangesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> Array:
        result: Array = get_backend("numpy")._progression(start, step, length, dtype)
        return result
