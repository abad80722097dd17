"""The cuda kernels for the scan ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.folds import Step, scan
from framework.trait.backend import Backend


@elementwise
def _running_extreme_scalar_combine() -> str:
    return """
    Number _running_extreme_scalar_combine(Number lhs, Number rhs) {
        return op::minimum(lhs, rhs);
    }"""


@elementwise
def _running_extreme_scalar_combine_largest() -> str:
    return """
    Number _running_extreme_scalar_combine_largest(Number lhs, Number rhs) {
        return op::maximum(lhs, rhs);
    }"""


@elementwise
def cumprod_scalar_combine() -> str:
    return """
    Number cumprod_scalar_combine(Number lhs, Number rhs) {
        return lhs * rhs;
    }"""


@elementwise
def cumsum_scalar_combine() -> str:
    return """
    Number cumsum_scalar_combine(Number lhs, Number rhs) {
        return lhs + rhs;
    }"""


@elementwise
def logcumsumexp_scalar_combine() -> str:
    return """
    Real logcumsumexp_scalar_combine(Real lhs, Real rhs) {
        auto exp_term = op::exp(-op::where(lhs == rhs, Real(0.0), op::abs(lhs - rhs)));
        return op::maximum(lhs, rhs) + op::log1p(exp_term);
    }"""


class ScanKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _running_extreme(self, x: DeviceArray, dim: int, largest: bool) -> DeviceArray:
        if largest:
            return scan([x], dim, combine=Step(_running_extreme_scalar_combine_largest))
        return scan([x], dim, combine=Step(_running_extreme_scalar_combine))

    def cumprod(self, x: DeviceArray, dim: int) -> DeviceArray:
        return scan([x], dim, combine=Step(cumprod_scalar_combine))

    def cumsum(self, x: DeviceArray, dim: int) -> DeviceArray:
        return scan([x], dim, combine=Step(cumsum_scalar_combine))

    def logcumsumexp(self, x: DeviceArray, dim: int) -> DeviceArray:
        return scan([x], dim, combine=Step(logcumsumexp_scalar_combine))
