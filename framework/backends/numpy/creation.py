"""The numpy kernels for the creation ops."""

from __future__ import annotations

import numpy as np

from framework.trait.backend import Backend
from framework.trait.casting import to_int
from framework.trait.dtypes import Array, DType, Scalar, code_of


class CreationKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> Array:
        if code_of(dtype) != "f" and isinstance(start, int) and isinstance(step, int):
            # Arithmetic modulo 2**64 is exact for every Int dtype, whatever the step's sign.
            offsets = np.arange(length, dtype=np.uint64) * np.uint64(step % 2**64)
            return (offsets + np.uint64(start % 2**64)).astype(dtype)
        with np.errstate(all="ignore"):
            return (np.arange(length, dtype=np.float64) * step + start).astype(dtype, copy=False)

    def cast(self, x: Array, dtype: DType) -> Array:
        if code_of(dtype) in "iu":
            return to_int(x, dtype)
        with np.errstate(all="ignore"):
            return x.astype(dtype, copy=False)

    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> Array:
        with np.errstate(over="ignore"):
            return np.full(size, fill_value, dtype)
