"""The numba kernels for the attention ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.loops.attention import attention, attention_backward
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Gradients, Length, Out, Row, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


@elementwise
def _masked_scores_scalar(scores: float, mask: float, hidden: bool) -> float:
    real = type(scores)
    return vmath.where(
        hidden, real(0), vmath.where(mask == real(-math.inf), real(-math.inf), scores + mask)
    )


@pointwise
def _masked_scores__row_backward(
    columns: Length, grad: Row[float], mask: Row[float], hidden: Row[bool], scores_grad: Out[float]
) -> None:
    real = type(grad[0])
    for i in range(columns):
        scores_grad[i] = vmath.where(
            (hidden[i] != 0) | (mask[i] == real(-math.inf)), real(0), grad[i]
        )


class AttentionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _attention(
        self,
        query: Array,
        key: Array,
        value: Array,
        scale: float,
        is_causal: bool,
        mask: Array | None,
    ) -> Array | None:
        inputs = [query, key, value]
        return attention(inputs, scale, is_causal, mask) if query.size and value.size else None

    def _attention_backward(
        self,
        slope: Array,
        query: Array,
        key: Array,
        value: Array,
        scale: float,
        is_causal: bool,
        mask: Array | None,
    ) -> tuple[Array, Array, Array] | None:
        if not query.size or not value.size:
            return None
        return attention_backward([query, key, value, slope], scale, is_causal, mask)

    def _masked_scores(self, scores: Array, mask: Array, hidden: Array) -> Array:
        return _masked_scores_scalar(scores, mask, hidden)

    def _masked_scores__backward(
        self, wanted: Wanted, grad: Array, mask: Array, hidden: Array
    ) -> Gradients[Array]:
        return _masked_scores__row_backward.gradients(
            grad.shape, wanted, grad, mask, hidden, of=(0, 0)
        )
