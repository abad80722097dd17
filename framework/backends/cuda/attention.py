"""The cuda kernels for the attention ops."""

from __future__ import annotations

from framework.backends.cuda.kernels.attention import attention, attention_backward
from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.elementwise import elementwise
from framework.backends.cuda.runtime.rows import pointwise, row_kernel
from framework.backends.rows import Gradients, Kept, Out, Results, Row, Saved, Wanted
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape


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


@row_kernel
def _softmax_where__row(
    shown: Row[bool],
    scores: Row[float],
    result: Out[float],
    saved_chosen_max: Saved[float],
    saved_powers_sum: Saved[float],
    kept_powers: Kept,
) -> str:
    return """
    Real chosen_max = -op::inf();
    row.each([&](auto i) {
        auto chosen = op::where(shown[i], scores[i], Real(-op::inf()));
        chosen_max = op::maximum(chosen_max, chosen);
    });
    chosen_max = row.max(chosen_max);
    Real powers_sum = 0;
    row.each([&](auto i) {
        auto chosen = op::where(shown[i], scores[i], Real(-op::inf()));
        auto powers = op::exp(chosen - chosen_max);
        kept_powers.set(i, powers);
        powers_sum += powers;
    });
    powers_sum = row.sum(powers_sum);
    row.each([&](auto i) {
        auto powers = kept_powers[i];
        result.set(i, powers / powers_sum);
    });
    saved_chosen_max.set(chosen_max);
    saved_powers_sum.set(powers_sum);
    """


@row_kernel
def _softmax_where__row_backward(
    grad: Row[float],
    shown: Row[bool],
    scores: Row[float],
    chosen_max: float,
    powers_sum: float,
    scores_grad: Out[float],
    kept_softmax: Kept,
) -> str:
    return """
    Real times_sum = 0;
    row.each([&](auto i) {
        auto softmax = op::exp(op::where(shown[i], scores[i], Real(-op::inf())) - chosen_max) / powers_sum;
        auto is_equal = softmax == Real(0.0);
        auto chosen = op::where(op::bit_and(is_equal, op::bit_not(op::abs(grad[i]) < Real(op::inf()))), Real(0.0), grad[i]);
        auto is_not = op::bit_not(op::abs(softmax) < Real(op::inf()));
        kept_softmax.set(i, softmax);
        times_sum += chosen * op::where(op::bit_and(grad[i] == Real(0.0), is_not), Real(0.0), softmax);
    });
    times_sum = row.sum(times_sum);
    row.each([&](auto i) {
        auto softmax = kept_softmax[i];
        auto difference = grad[i] - times_sum;
        auto is_not = op::bit_not(op::abs(softmax) < Real(op::inf()));
        auto is_equal = softmax == Real(0.0);
        auto selected = op::where(op::bit_and(is_equal, op::bit_not(op::abs(difference) < Real(op::inf()))), Real(0.0), difference);
        scores_grad.set(i, op::where(shown[i], op::where(op::bit_and(difference == Real(0.0), is_not), Real(0.0), softmax) * selected, Real(0.0)));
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

    def _softmax_where__forward(
        self, shape: Shape, shown: DeviceArray, scores: DeviceArray
    ) -> Results[DeviceArray]:
        return _softmax_where__row.results(shape, shown, scores)

    def _softmax_where__backward(
        self,
        shape: Shape,
        wanted: Wanted,
        grads: list[DeviceArray],
        saved: list[DeviceArray],
        shown: DeviceArray,
        scores: DeviceArray,
    ) -> Gradients[DeviceArray]:
        return _softmax_where__row_backward.gradients(
            shape, wanted, grads[0], shown, scores, saved[0], saved[1], of=(None, 0)
        )
