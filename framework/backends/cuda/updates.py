"""The cuda kernels for the updates ops."""

from __future__ import annotations

import math

from framework.backends.cuda.kernels.updates import adjusted_gradient, update
from framework.backends.cuda.runtime.array import DeviceArray
from framework.trait.backend import Backend


class UpdatesKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _adagrad_update(
        self,
        parameter: DeviceArray,
        gradient: DeviceArray,
        square_sum: DeviceArray,
        lr: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> tuple[DeviceArray, ...] | None:
        lines = [
            *adjusted_gradient(maximize, weight_decay),
            "total += gradient * gradient;",
            "parameter -= lr * gradient / (sqrt(total) + eps);",
        ]
        numbers = {"lr": lr, "eps": eps, "weight_decay": weight_decay}
        return update("adagrad", lines, parameter, gradient, {"total": square_sum}, **numbers)

    def _adam_update(
        self,
        parameter: DeviceArray,
        gradient: DeviceArray,
        exp_avg: DeviceArray,
        exp_avg_sq: DeviceArray,
        max_exp_avg_sq: DeviceArray | None,
        step: int,
        lr: float,
        beta1: float,
        beta2: float,
        eps: float,
        weight_decay: float,
        decoupled_weight_decay: bool,
        maximize: bool,
    ) -> tuple[DeviceArray, ...] | None:
        spread = "second" if max_exp_avg_sq is None else "(peak = op::maximum(peak, second))"
        lines = [
            *adjusted_gradient(maximize, 0 if decoupled_weight_decay else weight_decay),
            "parameter *= kept;" if decoupled_weight_decay else None,
            "first = beta1 * first + rest1 * gradient;",
            "second = beta2 * second + rest2 * gradient * gradient;",
            f"parameter -= rate * first / (sqrt({spread}) / correction + eps);",
        ]
        return update(
            "adam",
            lines,
            parameter,
            gradient,
            {"first": exp_avg, "second": exp_avg_sq, "peak": max_exp_avg_sq},
            weight_decay=weight_decay,
            kept=1 - lr * weight_decay,
            beta1=beta1,
            rest1=1 - beta1,
            beta2=beta2,
            rest2=1 - beta2,
            rate=lr / (1 - beta1**step),
            correction=math.sqrt(1 - beta2**step),
            eps=eps,
        )

    def _rmsprop_update(
        self,
        parameter: DeviceArray,
        gradient: DeviceArray,
        square_avg: DeviceArray,
        momentum_buffer: DeviceArray | None,
        grad_avg: DeviceArray | None,
        lr: float,
        alpha: float,
        eps: float,
        weight_decay: float,
        momentum: float,
        maximize: bool,
    ) -> tuple[DeviceArray, ...] | None:
        lines = [
            *adjusted_gradient(maximize, weight_decay),
            "Real spread = squares = alpha * squares + rest * gradient * gradient;",
            "centre = alpha * centre + rest * gradient;" if grad_avg else None,
            "spread -= centre * centre;" if grad_avg else None,
            "Real change = gradient / (sqrt(spread) + eps);",
            "change = velocity = momentum * velocity + change;" if momentum_buffer else None,
            "parameter -= lr * change;",
        ]
        return update(
            "rmsprop",
            lines,
            parameter,
            gradient,
            {"squares": square_avg, "velocity": momentum_buffer, "centre": grad_avg},
            lr=lr,
            alpha=alpha,
            rest=1 - alpha,
            eps=eps,
            weight_decay=weight_decay,
            momentum=momentum,
        )

    def _sgd_update(
        self,
        parameter: DeviceArray,
        gradient: DeviceArray,
        momentum_buffer: DeviceArray | None,
        lr: float,
        momentum: float,
        dampening: float,
        weight_decay: float,
        nesterov: bool,
        maximize: bool,
    ) -> tuple[DeviceArray, ...] | None:
        lines = adjusted_gradient(maximize, weight_decay)
        if momentum_buffer is not None:
            lines += [
                "velocity = momentum * velocity + share * gradient;",
                "gradient += momentum * velocity;" if nesterov else "gradient = velocity;",
            ]
        return update(
            "sgd",
            [*lines, "parameter -= lr * gradient;"],
            parameter,
            gradient,
            {"velocity": momentum_buffer},
            lr=lr,
            momentum=momentum,
            share=1 - dampening,
            weight_decay=weight_decay,
        )
