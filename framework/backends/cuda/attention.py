"""The cuda kernels for the attention ops."""

from __future__ import annotations

from framework.backends.cuda.kernels.attention import attention, attention_backward
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Gradients, Out, Row, Wanted
from framework.trait.backend import Backend


@elementwise("Real", scores="Real", mask="Real", hidden="bool")
def _masked_scores_scalar() -> str:
    return """
    return op::where(hidden, Real(0.0), op::where(mask == Real(-op::inf()), Real(-op::inf()), scores + mask));"""


@pointwise
def _masked_scores__row_backward(
    grad: Row[float], mask: Row[float], hidden: Row[bool], scores_grad: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        scores_grad.set(i, op::where(op::bit_or(hidden[i], mask[i] == Real(-op::inf())), Real(0.0), grad[i]));
    });
    """


class AttentionKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _attention(
        self,
        query: DeviceArray,
        key: DeviceArray,
        value: DeviceArray,
        scale: float,
        is_causal: bool,
        mask: DeviceArray | None,
    ) -> DeviceArray | None:
        return attention(query, key, value, scale, is_causal) if mask is None else None

    def _attention_backward(
        self,
        slope: DeviceArray,
        query: DeviceArray,
        key: DeviceArray,
        value: DeviceArray,
        scale: float,
        is_causal: bool,
        mask: DeviceArray | None,
    ) -> tuple[DeviceArray, DeviceArray, DeviceArray] | None:
        if mask is not None:
            return None
        return attention_backward(slope, query, key, value, scale, is_causal)

    def _masked_scores(
        self, scores: DeviceArray, mask: DeviceArray, hidden: DeviceArray
    ) -> DeviceArray:
        return _masked_scores_scalar(scores, mask, hidden)

    def _masked_scores__backward(
        self, wanted: Wanted, grad: DeviceArray, mask: DeviceArray, hidden: DeviceArray
    ) -> Gradients[DeviceArray]:
        return _masked_scores__row_backward.gradients(
            grad.shape, wanted, grad, mask, hidden, of=(0, 0)
        )
