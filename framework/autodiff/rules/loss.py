"""The gradients of the loss ops."""

from __future__ import annotations

import math
from typing import Any, Literal

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.first_order import first_order_only
from framework.autodiff.graph import Tracked, record, untracked
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class LossRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _cross_entropy(
        self,
        x: Tracked,
        labels: Tracked,
        ignore_index: int,
        reduction: Literal["none", "mean", "sum"],
    ) -> Tracked | None:
        x_value = x.value
        labels_value = labels.value

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._cross_entropy_backward(grad, x_value, labels_value, ignore_index, reduction)

        return record(F._cross_entropy(x_value, labels_value, ignore_index, reduction), (x, x_grad))

    def _ctc_gradient(
        self,
        slope: Tracked,
        log_probs: Tracked,
        targets: Tracked,
        input_lengths: Tracked,
        target_lengths: Tracked,
        blank: int,
    ) -> Tracked:
        return untracked(
            F._ctc_gradient(
                slope.value,
                log_probs.value,
                targets.value,
                input_lengths.value,
                target_lengths.value,
                blank,
            )
        )

    @first_order_only
    @widens_gradient
    def _ctc_losses(
        self,
        log_probs: Tracked,
        targets: Tracked,
        input_lengths: Tracked,
        target_lengths: Tracked,
        blank: int,
    ) -> Tracked:
        log_probs_value = log_probs.value
        targets_value = targets.value
        input_lengths_value = input_lengths.value
        target_lengths_value = target_lengths.value

        def log_probs_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._ctc_gradient(
                grad,
                log_probs_value,
                targets_value,
                input_lengths_value,
                target_lengths_value,
                blank,
            )

        return record(
            F._ctc_losses(
                log_probs_value, targets_value, input_lengths_value, target_lengths_value, blank
            ),
            (log_probs, log_probs_grad),
        )

    @widens_gradient
    def _divergence(self, x: Tracked, target: Tracked, log_target: bool) -> Tracked:
        x_value = x.value
        target_value = target.value

        def target_grad(grad: Tensor[Any]) -> Tensor[Any]:
            if log_target:
                return F._times(grad, F._times(target_value.exp(), target_value - x_value + 1))
            absent = target_value == 0
            return F._times(
                grad, F.where(absent, 0, F.where(absent, 1, target_value).log() - x_value + 1)
            )

        return record(
            F._divergence(x_value, target_value, log_target),
            (x, lambda grad: -F._times(grad, target_value.exp() if log_target else target_value)),
            (target, target_grad),
            kernel=("_divergence", x_value, target_value, log_target),
        )

    @widens_gradient
    def _huber(self, error: Tracked, delta: float) -> Tracked:
        value = error.value
        return record(
            F._huber(value, delta),
            (error, lambda grad: F._times(grad, F.clamp(value, -delta, delta))),
            kernel=("_huber", value, delta),
        )

    @widens_gradient
    def _surprise(self, x: Tracked, target: Tracked) -> Tracked:
        x_value = x.value
        target_value = target.value
        out = F._surprise(x_value, target_value)

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._times(
                grad,
                F.where(
                    out.isnan(),
                    math.nan,
                    (x_value - target_value) / F.maximum(x_value * (1 - x_value), 1e-12),
                ),
            )

        def target_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._times(
                grad,
                F.where(
                    out.isnan(),
                    math.nan,
                    F.maximum((-x_value).log1p(), -100) - F.maximum(x_value.log(), -100),
                ),
            )

        return record(
            out, (x, x_grad), (target, target_grad), kernel=("_surprise", x_value, target_value)
        )
