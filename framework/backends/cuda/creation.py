"""The cuda kernels for the creation ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels.sequences import progression
from framework.backends.cuda.runtime.array import DeviceArray, number
from framework.backends.cuda.runtime.copies import convert, filled
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar, scalar_array


class CreationKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> DeviceArray:
        return progression(start, step, length, dtype)

    def cast(self, x: DeviceArray, dtype: DType) -> DeviceArray:
        return convert(x, dtype)

    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> DeviceArray:
        if math.prod(size) == 1:
            return number(scalar_array(fill_value, dtype), size)
        return filled(size, fill_value, dtype)
