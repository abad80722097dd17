"""The cuda kernels for the slopes ops."""

from __future__ import annotations

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.folds import Step, fold
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Integer", mask="bool")
def _count_true_scalar_map() -> str:
    return """
    return op::where(mask, Integer(1), Integer(0));"""


@elementwise("Integer", lhs="Integer", rhs="Integer")
def _count_true_scalar_combine() -> str:
    return """
    return lhs + rhs;"""


@elementwise("Real", slope="Real", chosen="bool", ties="Real")
def _extreme_backward_scalar() -> str:
    return """
    return op::where(chosen, slope / ties, op::where(op::bit_and(ties == Real(0.0), slope != Real(0.0)), Real(op::nan()), Real(0.0)));"""


@pointwise
def _extreme_backward__row_backward(
    grad: Row[float],
    slope: Row[float],
    chosen: Row[bool],
    ties: Row[float],
    slope_grad: Out[float],
    ties_grad: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto selected = op::where(chosen[i], op::quotient(grad[i], ties[i]), Real(0.0));
        auto masked = op::where(chosen[i], op::quotient(op::quotient(-grad[i] * slope[i], ties[i]), ties[i]), Real(0.0));
        slope_grad.set(i, selected);
        ties_grad.set(i, masked);
    });
    """


class SlopesKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _count_true(self, mask: DeviceArray, dim: tuple[int, ...], keepdim: bool) -> DeviceArray:
        return fold(
            [mask],
            dim,
            keepdim,
            map=Step(_count_true_scalar_map),
            combine=Step(_count_true_scalar_combine),
            init=0,
        )

    def _extreme_backward(
        self, slope: DeviceArray, chosen: DeviceArray, ties: DeviceArray
    ) -> DeviceArray:
        return _extreme_backward_scalar(slope, chosen, ties)

    def _extreme_backward__backward(
        self,
        wanted: Wanted,
        grad: DeviceArray,
        slope: DeviceArray,
        chosen: DeviceArray,
        ties: DeviceArray,
    ) -> Gradients[DeviceArray]:
        return _extreme_backward__row_backward.gradients(
            grad.shape, wanted, grad, slope, chosen, ties
        )
