"""The numba kernels for the sorting ops."""

from __future__ import annotations

from framework.backends.numba.loops import bisecting, ordering
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class SortingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _argsort(self, x: Array, dim: int, descending: bool, count: int) -> Array:
        return ordering.argsort(x, dim, descending, count)

    def _bisect(self, rows: Array, values: Array, right: bool) -> Array | None:
        return bisecting.bisect(rows, values, right)
