"""The numba kernels for the attention ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.loops.attention import attention, attention_backward
from framework.backends.numba.runtime.elementwise import elementwise
from framework.backends.numba.runtime.rows import pointwise, row_kernel
from framework.backends.rows import Gradients, Kept, Length, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Shape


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


@row_kernel
def _softmax_where__row(
    columns: Length,
    shown: Row[bool],
    scores: Row[float],
    result: Out[float],
    saved_chosen_max: Saved[float],
    saved_powers_sum: Saved[float],
    kept_powers: Kept,
) -> None:
    real = type(scores[0])
    chosen_max = real(-math.inf)
    for i in range(columns):
        chosen = vmath.where(shown[i] != 0, scores[i], real(-math.inf))
        chosen_max = vmath.running_max(chosen_max, chosen)
    powers_sum = 0.0
    for i in range(columns):
        chosen = vmath.where(shown[i] != 0, scores[i], real(-math.inf))
        powers = vmath.exp(chosen - chosen_max)
        kept_powers[i] = powers
        powers_sum = vmath.running_sum(powers_sum, powers)
    powers_sum = real(powers_sum)
    for i in range(columns):
        powers = kept_powers[i]
        result[i] = powers / powers_sum
    saved_chosen_max[0] = chosen_max
    saved_powers_sum[0] = powers_sum


@row_kernel
def _softmax_where__row_backward(
    columns: Length,
    grad: Row[float],
    shown: Row[bool],
    scores: Row[float],
    chosen_max: float,
    powers_sum: float,
    scores_grad: Out[float],
    kept_softmax: Kept,
) -> None:
    real = type(grad[0])
    times_sum = 0.0
    for i in range(columns):
        softmax = (
            vmath.exp(vmath.where(shown[i] != 0, scores[i], real(-math.inf)) - chosen_max)
            / powers_sum
        )
        is_equal = softmax == real(0)
        chosen = vmath.where(
            is_equal & vmath.invert(abs(grad[i]) < real(math.inf)), real(0), grad[i]
        )
        is_not = vmath.invert(abs(softmax) < real(math.inf))
        kept_softmax[i] = softmax
        times_sum = vmath.running_sum(
            times_sum, chosen * vmath.where((grad[i] == real(0)) & is_not, real(0), softmax)
        )
    times_sum = real(times_sum)
    for i in range(columns):
        softmax = kept_softmax[i]
        difference = grad[i] - times_sum
        is_not = vmath.invert(abs(softmax) < real(math.inf))
        is_equal = softmax == real(0)
        selected = vmath.where(
            is_equal & vmath.invert(abs(difference) < real(math.inf)), real(0), difference
        )
        scores_grad[i] = vmath.where(
            shown[i] != 0,
            vmath.where((difference == real(0)) & is_not, real(0), softmax) * selected,
            real(0),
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

    def _softmax_where__forward(self, shape: Shape, shown: Array, scores: Array) -> Results[Array]:
        return _softmax_where__row.results(shape, shown, scores)

    def _softmax_where__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[Array],
        saved: list[Array],
        shown: Array,
        scores: Array,
    ) -> Gradients[Array]:
        return _softmax_where__row_backward.gradients(
            shape, wanted, grads[0], shown, scores, saved[0], saved[1], of=(None, 0)
        )
