"""The cuda kernels for the loss ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.trait.backend import Backend


@elementwise
def _huber_scalar() -> str:
    return """
    Real _huber_scalar(Real error, Real delta, Real scaled_delta) {
        auto magnitude = op::abs(error);
        return op::where(magnitude < delta, error * error / Real(2.0), delta * (magnitude - scaled_delta));
    }"""


class LossKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _huber(self, error: DeviceArray, delta: float) -> DeviceArray:
        return _huber_scalar(error, delta, delta / 2)
