"""The numpy kernels for the sorting ops."""

from __future__ import annotations

import numpy as np

from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class SortingKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _argsort(self, x: Array, dim: int, descending: bool, count: int) -> Array:
        if descending:
            # Sorting from the far end and reading backwards leaves ties in their first order.
            order = x.shape[dim] - 1 - np.flip(np.argsort(np.flip(x, dim), dim, stable=True), dim)
        else:
            order = np.argsort(x, dim, stable=True)
        return np.take(order, np.arange(count), dim).astype(np.int64, copy=False)
