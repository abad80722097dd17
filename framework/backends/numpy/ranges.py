"""The numpy kernels for the ranges ops."""

from __future__ import annotations

import numpy as np

from framework.trait.backend import Backend
from framework.trait.dtypes import Array, DType, Scalar, code_of


class RangesKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> Array:
        if code_of(dtype) != "f" and isinstance(start, int) and isinstance(step, int):
            # Arithmetic modulo 2**64 is exact for every Int dtype, whatever the step's sign.
            offsets = np.arange(length, dtype=np.uint64) * np.uint64(step % 2**64)
            return (offsets + np.uint64(start % 2**64)).astype(dtype)
        with np.errstate(all="ignore"):
            return (np.arange(length, dtype=np.float64) * step + start).astype(dtype, copy=False)
