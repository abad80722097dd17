"""The numba kernels for the updates ops."""

from __future__ import annotations

from framework.backends.numba.loops import updates
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class UpdatesKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _adagrad_update(
        self,
        parameter: Array,
        gradient: Array,
        square_sum: Array,
        lr: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> tuple[Array, ...] | None:
        numbers = (-1 if maximize else 1, weight_decay, lr, eps)
        return updates.update(updates.adagrad, parameter, gradient, [square_sum], *numbers)

    def _adam_update(
        self,
        parameter: Array,
        gradient: Array,
        exp_avg: Array,
        exp_avg_sq: Array,
        max_exp_avg_sq: Array | None,
        step: int,
        lr: float,
        beta1: float,
        beta2: float,
        eps: float,
        weight_decay: float,
        decoupled_weight_decay: bool,
        maximize: bool,
    ) -> tuple[Array, ...] | None:
        decay = (0, 1 - lr * weight_decay) if decoupled_weight_decay else (weight_decay, 1)
        averaging = (beta1, 1 - beta1, beta2, 1 - beta2)
        corrected = (lr / (1 - beta1**step), (1 - beta2**step) ** -0.5)
        numbers = (-1 if maximize else 1, *decay, *averaging, *corrected, eps)
        state = [exp_avg, exp_avg_sq, max_exp_avg_sq]
        return updates.update(updates.adam, parameter, gradient, state, *numbers)

    def _rmsprop_update(
        self,
        parameter: Array,
        gradient: Array,
        square_avg: Array,
        momentum_buffer: Array | None,
        grad_avg: Array | None,
        lr: float,
        alpha: float,
        eps: float,
        weight_decay: float,
        momentum: float,
        maximize: bool,
    ) -> tuple[Array, ...] | None:
        numbers = (-1 if maximize else 1, weight_decay, lr, alpha, 1 - alpha, eps, momentum)
        state = [square_avg, momentum_buffer, grad_avg]
        return updates.update(updates.rmsprop, parameter, gradient, state, *numbers)

    def _sgd_update(
        self,
        parameter: Array,
        gradient: Array,
        momentum_buffer: Array | None,
        lr: float,
        momentum: float,
        dampening: float,
        weight_decay: float,
        nesterov: bool,
        maximize: bool,
    ) -> tuple[Array, ...] | None:
        numbers = (-1 if maximize else 1, weight_decay, lr, momentum, 1 - dampening, nesterov)
        return updates.update(updates.sgd, parameter, gradient, [momentum_buffer], *numbers)
