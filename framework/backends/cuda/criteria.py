"""The cuda kernels for the criteria ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.trait.backend import Backend


@elementwise
def _surprise_scalar() -> str:
    return """
    Real _surprise_scalar(Real x, Real target) {
        auto product = (target - Real(1.0)) * op::maximum(op::log1p(-x), Real(-100.0));
        return product - target * op::maximum(op::log(x), Real(-100.0));
    }"""


class CriteriaKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _surprise(self, x: DeviceArray, target: DeviceArray) -> DeviceArray:
        return _surprise_scalar(x, target)
