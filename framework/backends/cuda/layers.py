"""The cuda kernels for the layers ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.trait.backend import Backend


@elementwise
def _drop_scalar() -> str:
    return """
    Real _drop_scalar(Real x, bool kept, Real scale) {
        return op::where(kept, x * scale, x * Real(0.0));
    }"""


class LayersKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _drop(self, x: DeviceArray, kept: DeviceArray, scale: float) -> DeviceArray:
        return _drop_scalar(x, kept, scale)
