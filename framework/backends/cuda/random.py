"""The cuda kernels for the random ops."""

from __future__ import annotations

from framework.backends.cuda.kernels.sequences import draw, draw_flags, draw_whole
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.trait.backend import Backend
from framework.trait.dtypes import DType


@elementwise("Real", x="Real", kept="bool", scale="Real")
def _drop_scalar() -> str:
    return """
    return op::where(kept, x * scale, Real(0.0));"""


class RandomKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _bernoulli(self, size: tuple[int, ...], p: float) -> DeviceArray | None:
        return draw_flags(size, p)

    def _drop(self, x: DeviceArray, kept: DeviceArray, scale: float) -> DeviceArray:
        return _drop_scalar(x, kept, scale)

    def _randint(self, low: int, high: int, size: tuple[int, ...], dtype: DType) -> DeviceArray:
        return draw_whole(low, high, size, dtype)

    def rand(self, size: tuple[int, ...], dtype: DType) -> DeviceArray:
        return draw(size, dtype, normal=False)

    def randn(self, size: tuple[int, ...], dtype: DType) -> DeviceArray:
        return draw(size, dtype, normal=True)
