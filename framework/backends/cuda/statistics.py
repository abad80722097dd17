"""The cuda kernels for the statistics ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.rows import Gradients, Wanted, unreduced
from framework.trait.backend import Backend


@elementwise("Real", x="Real")
def nansum_scalar_map() -> str:
    return """
    return op::where(x != x, Real(0.0), x);"""


@elementwise("Real", lhs="Real", rhs="Real")
def nansum_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", grad="Real", x="Real")
def nansum_scalar_backward() -> str:
    return """
    return op::where(x != x, Real(0.0), grad);"""


class StatisticsKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def nansum(self, x: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold(
            [x],
            dim,
            keepdim,
            map=Step(nansum_scalar_map),
            combine=Step(nansum_scalar_combine),
            init=0,
        )

    def nansum__backward(
        self, wanted: Wanted, grad: DeviceArray, x: DeviceArray, dim: tuple[int, ...], keepdim: bool
    ) -> Gradients[DeviceArray]:
        grad = unreduced(self, grad, wanted, dim)
        return [nansum_scalar_backward(grad, x)]
