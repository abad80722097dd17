"""The wgpu kernels for the attention ops."""

from __future__ import annotations

from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.elementwise import elementwise
from framework.backends.wgpu.runtime.rows import pointwise
from framework.trait.backend import Backend


@elementwise("Real", scores="Real", mask="Real", hidden="bool")
def _masked_scores_scalar() -> str:
    return """
    return select(select(scores + mask, Real(-inf), eq<Real>(mask, Real(-inf))), Real(0.0), hidden);"""


@pointwise
def _masked_scores__row_backward(
    grad: Row[float], mask: Row[float], hidden: Row[bool], scores_grad: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        store_scores_grad(i, select(load_grad(i), Real(0.0), bitwise_or<bool>(load_hidden(i), eq<Real>(load_mask(i), Real(-inf)))));
    }
    """


class AttentionKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _masked_scores(self, scores: WgpuArray, mask: WgpuArray, hidden: WgpuArray) -> WgpuArray:
        return _masked_scores_scalar(scores, mask, hidden)

    def _masked_scores__backward(
        self, wanted: Wanted, grad: WgpuArray, mask: WgpuArray, hidden: WgpuArray
    ) -> Gradients[WgpuArray]:
        return _masked_scores__row_backward.gradients(
            grad.shape, wanted, grad, mask, hidden, of=(0, 0)
        )
