"""The cuda kernels for the ranges ops."""

from __future__ import annotations

from framework.backends.cuda.kernels.sequences import progression
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar


class RangesKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> DeviceArray:
        return progression(start, step, length, dtype)
