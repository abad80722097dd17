"""The wgpu kernels for the creation ops."""

from __future__ import annotations

import math

from framework.backends.wgpu.kernels.creation import progression
from framework.backends.wgpu.runtime.array import WgpuArray, number
from framework.backends.wgpu.runtime.copies import convert, filled
from framework.trait.backend import Backend
from framework.trait.dtypes import DType, Scalar, scalar_array


class CreationKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _progression(self, start: Scalar, step: Scalar, length: int, dtype: DType) -> WgpuArray:
        return progression(start, step, length, dtype)

    def cast(self, x: WgpuArray, dtype: DType) -> WgpuArray:
        return convert(x, dtype)

    def full(self, size: tuple[int, ...], fill_value: Scalar, dtype: DType) -> WgpuArray:
        if math.prod(size) == 1:
            return number(scalar_array(fill_value, dtype), size)
        return filled(size, fill_value, dtype)
