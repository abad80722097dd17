"""The numpy kernels for the random ops."""

from __future__ import annotations

import numpy as np

from framework.backends.numpy.runtime.kernel import Values, elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import FORMATS, Array, DType, is_narrow, working_dtype
from framework.trait.seeding import generator


class RandomKernels(Backend[Array]):
    """The numpy backend's share of the trait for these ops."""

    @elementwise
    def _drop(self, x: Array, kept: Array, scale: float) -> Values:
        return np.where(kept, x * scale, 0)

    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> Array:
        return generator().integers(low, high, size).astype(dtype, copy=False)

    def rand(self, size: tuple[int, ...], dtype: DType) -> Array:
        if not is_narrow(dtype):
            return generator().random(size, dtype)
        # Rounding a finer draw could give 1, so draw only as many bits as the dtype has.
        steps = 2 ** FORMATS[dtype.name].digits
        return np.asarray(generator().integers(steps, size=size) / steps, dtype)

    def randn(self, size: tuple[int, ...], dtype: DType) -> Array:
        drawn = generator().standard_normal(size, working_dtype(dtype))
        if drawn.dtype == dtype:
            return drawn
        with np.errstate(all="ignore"):
            return drawn.astype(dtype)
