"""The wgpu kernels for the random ops."""

from __future__ import annotations

from framework.backends.wgpu.kernels import creation
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


@elementwise("Real", x="Real", kept="bool", scale="Real")
def _drop_scalar() -> str:
    return """
    return select(Real(0.0), x * scale, kept);"""


class RandomKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _bernoulli(self, size: tuple[int, ...], p: float) -> WgpuArray | None:
        return creation.flags(size, p)

    def _drop(self, x: WgpuArray, kept: WgpuArray, scale: float) -> WgpuArray:
        return _drop_scalar(x, kept, scale)

    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> WgpuArray:
        return creation.whole(low, high, size, dtype)

    def rand(self, size: tuple[int, ...], dtype: DType) -> WgpuArray:
        return creation.uniform(size, dtype)

    def randn(self, size: tuple[int, ...], dtype: DType) -> WgpuArray:
        return creation.normal(size, dtype)
