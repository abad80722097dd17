"""The gradients of the updates ops."""

from __future__ import annotations

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record_all, unwrap
from framework.trait.backend import Backend


class UpdatesRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _adagrad_update(
        self,
        parameter: Tracked,
        gradient: Tracked,
        square_sum: Tracked,
        lr: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> tuple[Tracked, ...] | None:
        return record_all(
            F._adagrad_update(
                parameter.value, gradient.value, square_sum.value, lr, eps, weight_decay, maximize
            )
        )

    def _adam_update(
        self,
        parameter: Tracked,
        gradient: Tracked,
        exp_avg: Tracked,
        exp_avg_sq: Tracked,
        max_exp_avg_sq: Tracked | None,
        step: int,
        lr: float,
        beta1: float,
        beta2: float,
        eps: float,
        weight_decay: float,
        decoupled_weight_decay: bool,
        maximize: bool,
    ) -> tuple[Tracked, ...] | None:
        return record_all(
            F._adam_update(
                parameter.value,
                gradient.value,
                exp_avg.value,
                exp_avg_sq.value,
                unwrap(max_exp_avg_sq),
                step,
                lr,
                beta1,
                beta2,
                eps,
                weight_decay,
                decoupled_weight_decay,
                maximize,
            )
        )

    def _rmsprop_update(
        self,
        parameter: Tracked,
        gradient: Tracked,
        square_avg: Tracked,
        momentum_buffer: Tracked | None,
        grad_avg: Tracked | None,
        lr: float,
        alpha: float,
        eps: float,
        weight_decay: float,
        momentum: float,
        maximize: bool,
    ) -> tuple[Tracked, ...] | None:
        return record_all(
            F._rmsprop_update(
                parameter.value,
                gradient.value,
                square_avg.value,
                unwrap(momentum_buffer),
                unwrap(grad_avg),
                lr,
                alpha,
                eps,
                weight_decay,
                momentum,
                maximize,
            )
        )

    def _sgd_update(
        self,
        parameter: Tracked,
        gradient: Tracked,
        momentum_buffer: Tracked | None,
        lr: float,
        momentum: float,
        dampening: float,
        weight_decay: float,
        nesterov: bool,
        maximize: bool,
    ) -> tuple[Tracked, ...] | None:
        return record_all(
            F._sgd_update(
                parameter.value,
                gradient.value,
                unwrap(momentum_buffer),
                lr,
                momentum,
                dampening,
                weight_decay,
                nesterov,
                maximize,
            )
        )
