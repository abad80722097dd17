"""The numpy kernels for the creation ops."""

from __future__ import annotations

import numpy as np

from framework.trait.backend import Backend
from framework.trait.casting import to_int
from framework.trait.dtypes import Array, DType, Scalar, code_of


class CreationKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def cast(self, x: Array, dtype: DType) -> Array:
        if code_of(dtype) in "iu":
            return to_int(x, dtype)
        with np.errstate(all="ignore"):
            return x.astype(dtype, copy=False)

    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> Array:
        with np.errstate(over="ignore"):
            return np.full(size, fill_value, dtype)
