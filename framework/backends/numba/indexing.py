"""The numba kernels for the indexing ops."""

from __future__ import annotations

from framework.backends.numba import vmath
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.jit import Number
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def masked_fill_scalar(x: Number, mask: bool, value: Number) -> Number:
    return vmath.where(mask, value, x)


class IndexingKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def masked_fill(self, x: Array, mask: Array, value: Array) -> Array:
        return masked_fill_scalar(x, mask, value)
