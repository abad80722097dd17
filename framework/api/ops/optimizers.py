"""The optimizers ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check, widening
from framework.api import functional as F
from framework.api.named_sizes import check_sizes
from framework.api.operands import align
from framework.api.rows import find_rows
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _adadelta_update(
    parameter: Tensor[Float],
    gradient: Tensor[Float],
    square_avg: Tensor[Float],
    acc_delta: Tensor[Float],
    lr: float = 1.0,
    rho: float = 0.9,
    eps: float = 1e-06,
    weight_decay: float = 0.0,
    maximize: bool = False,
) -> tuple[Tensor[Float], ...]:
    """One step of Adadelta: the new parameter, and the new running means of the squared gradients
    and steps.
    """
    parameter, gradient, square_avg, acc_delta = align(
        "adadelta_update", Float, parameter, gradient, square_avg, acc_delta, lift=False
    )
    lr = check.number("adadelta_update", "lr", lr)
    rho = check.number("adadelta_update", "rho", rho)
    eps = check.number("adadelta_update", "eps", eps)
    weight_decay = check.number("adadelta_update", "weight_decay", weight_decay)
    maximize = check.flag("adadelta_update", "maximize", maximize)
    if not all(other.shape == parameter.shape for other in (gradient, square_avg, acc_delta)):
        raise ValueError(
            f"adadelta_update: the parameter has shape {parameter.shape}, but its gradient or state has another"
        )
    as_rows = find_rows(
        "_adadelta_update",
        parameter,
        gradient,
        square_avg,
        acc_delta,
        whole=[(gradient, square_avg)],
        reduces=False,
    )
    if as_rows and (
        from_rows := as_rows.run(
            parameter,
            gradient,
            square_avg,
            acc_delta,
            lr,
            rho,
            eps,
            weight_decay,
            maximize,
            results=3,
            differentiable=False,
        )
    ):
        return tuple(from_rows)
    if stored := widening.narrow_dtype(parameter):
        parameter = widening.widen(parameter)
        gradient = widening.widen(gradient)
        square_avg = widening.widen(square_avg)
        acc_delta = widening.widen(acc_delta)
    slope = gradient * (-1 if maximize else 1)
    if weight_decay != 0:
        slope = slope + weight_decay * parameter
    squares = rho * square_avg + (1 - rho) * slope * slope
    delta = (acc_delta + eps).sqrt() / (squares + eps).sqrt() * slope
    return widening.narrow(
        (
            (parameter - lr * delta).detach(),
            squares.detach(),
            (rho * acc_delta + (1 - rho) * delta * delta).detach(),
        ),
        stored,
    )


def _adagrad_update(
    parameter: Tensor[Float],
    gradient: Tensor[Float],
    square_sum: Tensor[Float],
    lr: float = 0.01,
    eps: float = 1e-10,
    weight_decay: float = 0.0,
    maximize: bool = False,
) -> tuple[Tensor[Float], ...]:
    """One step of Adagrad: the new parameter, and the new sum of squared gradients.

    `lr` is this step's rate, already decayed.
    """
    parameter, gradient, square_sum = align(
        "adagrad_update", Float, parameter, gradient, square_sum, lift=False
    )
    lr = check.number("adagrad_update", "lr", lr)
    eps = check.number("adagrad_update", "eps", eps)
    weight_decay = check.number("adagrad_update", "weight_decay", weight_decay)
    maximize = check.flag("adagrad_update", "maximize", maximize)
    if not all(other is None or other.shape == parameter.shape for other in (gradient, square_sum)):
        raise ValueError(
            f"adagrad_update: the parameter has shape {parameter.shape}, but its gradient or state has another"
        )
    as_rows = find_rows(
        "_adagrad_update",
        parameter,
        gradient,
        square_sum,
        whole=[(gradient, square_sum)],
        reduces=False,
    )
    if as_rows and (
        from_rows := as_rows.run(
            parameter,
            gradient,
            square_sum,
            lr,
            eps,
            weight_decay,
            maximize,
            results=2,
            differentiable=False,
        )
    ):
        return tuple(from_rows)
    if stored := widening.narrow_dtype(parameter):
        parameter = widening.widen(parameter)
        gradient = widening.widen(gradient)
        square_sum = widening.widen(square_sum)
    slope = gradient * (-1 if maximize else 1)
    if weight_decay != 0:
        slope = slope + weight_decay * parameter
    total = square_sum + slope * slope
    return widening.narrow(
        ((parameter - lr * slope / (total.sqrt() + eps)).detach(), total.detach()), stored
    )


def _adam_update(
    parameter: Tensor[Float],
    gradient: Tensor[Float],
    exp_avg: Tensor[Float],
    exp_avg_sq: Tensor[Float],
    max_exp_avg_sq: Tensor[Float] | None = None,
    step: int = 1,
    lr: float = 0.001,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-08,
    weight_decay: float = 0.0,
    decoupled_weight_decay: bool = False,
    maximize: bool = False,
) -> tuple[Tensor[Float], ...]:
    """One step of Adam or AdamW: the new parameter, then each new state that was given.

    `step` counts from 1. With `max_exp_avg_sq` it is AMSGrad.
    """
    parameter, gradient, exp_avg, exp_avg_sq, max_exp_avg_sq = align(
        "adam_update",
        Float,
        parameter,
        gradient,
        exp_avg,
        exp_avg_sq,
        max_exp_avg_sq,
        optional=(4,),
        lift=False,
    )
    step = check.integer("adam_update", "step", step)
    lr = check.number("adam_update", "lr", lr)
    beta1 = check.number("adam_update", "beta1", beta1)
    beta2 = check.number("adam_update", "beta2", beta2)
    eps = check.number("adam_update", "eps", eps)
    weight_decay = check.number("adam_update", "weight_decay", weight_decay)
    decoupled_weight_decay = check.flag(
        "adam_update", "decoupled_weight_decay", decoupled_weight_decay
    )
    maximize = check.flag("adam_update", "maximize", maximize)
    if not all(
        other is None or other.shape == parameter.shape
        for other in (gradient, exp_avg, exp_avg_sq, max_exp_avg_sq)
    ):
        raise ValueError(
            f"adam_update: the parameter has shape {parameter.shape}, but its gradient or state has another"
        )
    check.holds("adam_update", step >= 1, "step >= 1", step=step)
    check.holds("adam_update", 0 <= beta1 < 1, "0 <= beta1 < 1", beta1=beta1)
    check.holds("adam_update", 0 <= beta2 < 1, "0 <= beta2 < 1", beta2=beta2)
    if max_exp_avg_sq is None:
        as_rows = find_rows(
            "_adam_update",
            parameter,
            gradient,
            exp_avg,
            exp_avg_sq,
            whole=[(gradient, exp_avg), (gradient, exp_avg_sq)],
            reduces=False,
        )
        if as_rows and (
            from_rows := as_rows.run(
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                max_exp_avg_sq,
                step,
                lr,
                beta1,
                beta2,
                eps,
                weight_decay,
                decoupled_weight_decay,
                maximize,
                results=3,
                differentiable=False,
            )
        ):
            return tuple(from_rows)
    else:
        as_rows = find_rows(
            "_adam_update",
            parameter,
            gradient,
            exp_avg,
            exp_avg_sq,
            max_exp_avg_sq,
            whole=[(gradient, exp_avg), (gradient, exp_avg_sq)],
            reduces=False,
        )
        if as_rows and (
            from_rows := as_rows.run(
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                max_exp_avg_sq,
                step,
                lr,
                beta1,
                beta2,
                eps,
                weight_decay,
                decoupled_weight_decay,
                maximize,
                results=4,
                differentiable=False,
            )
        ):
            return tuple(from_rows)
    if stored := widening.narrow_dtype(parameter):
        parameter = widening.widen(parameter)
        gradient = widening.widen(gradient)
        exp_avg = widening.widen(exp_avg)
        exp_avg_sq = widening.widen(exp_avg_sq)
        max_exp_avg_sq = widening.widen(max_exp_avg_sq)
    slope = gradient * (-1 if maximize else 1)
    if weight_decay != 0 and not decoupled_weight_decay:
        slope = slope + weight_decay * parameter
    shrunk = parameter * (1 - lr * weight_decay if decoupled_weight_decay else 1)
    first = beta1 * exp_avg + (1 - beta1) * slope
    second = beta2 * exp_avg_sq + (1 - beta2) * slope * slope
    largest = second if max_exp_avg_sq is None else F.maximum(max_exp_avg_sq, second)
    moved = shrunk - lr / (1 - beta1**step) * first / (
        largest.sqrt() * (1 / math.sqrt(1 - beta2**step)) + eps
    )
    return widening.narrow(
        (moved.detach(), first.detach(), second.detach())
        if max_exp_avg_sq is None
        else (moved.detach(), first.detach(), second.detach(), largest.detach()),
        stored,
    )


def _muon_update(
    parameter: Tensor[Float],
    gradient: Tensor[Float],
    momentum_buffer: Tensor[Float],
    lr: float = 0.001,
    matches_adamw: bool = False,
    weight_decay: float = 0.1,
    momentum: float = 0.95,
    nesterov: bool = True,
    ns_coefficients: Sequence[float] = (3.4445, -4.775, 2.0315),
    eps: float = 1e-07,
    ns_steps: int = 5,
) -> tuple[Tensor[Float], ...]:
    """One step of Muon: the new parameter, and the new running mean of the gradient.

    The step is along that mean, with its singular values brought near 1 by Newton-Schulz
    iterations.
    """
    parameter, gradient, momentum_buffer = align(
        "muon_update", Float, parameter, gradient, momentum_buffer, lift=False
    )
    check_sizes(
        "muon_update",
        "parameter[N, M], gradient[N, M], momentum_buffer[N, M]",
        parameter.shape,
        gradient.shape,
        momentum_buffer.shape,
    )
    N = parameter.shape[-2]
    M = parameter.shape[-1]
    lr = check.number("muon_update", "lr", lr)
    matches_adamw = check.flag("muon_update", "matches_adamw", matches_adamw)
    weight_decay = check.number("muon_update", "weight_decay", weight_decay)
    momentum = check.number("muon_update", "momentum", momentum)
    nesterov = check.flag("muon_update", "nesterov", nesterov)
    ns_coefficients = check.numbers("muon_update", "ns_coefficients", ns_coefficients)
    eps = check.number("muon_update", "eps", eps)
    ns_steps = check.integer("muon_update", "ns_steps", ns_steps)
    if len(ns_coefficients) != 3:
        raise ValueError(f"muon_update: needs three coefficients, got {ns_coefficients}")
    check.holds("muon_update", 0 <= ns_steps < 100, "0 <= ns_steps < 100", ns_steps=ns_steps)
    if stored := widening.narrow_dtype(parameter):
        parameter = widening.widen(parameter)
        gradient = widening.widen(gradient)
        momentum_buffer = widening.widen(momentum_buffer)
    average = F.lerp(momentum_buffer, gradient, 1 - momentum)
    direction = F.lerp(gradient, average, momentum) if nesterov else average
    wide = direction.mT if N > M else direction
    wide = wide / F.clamp(wide.vector_norm(), min=eps)
    a, b, c = ns_coefficients
    for _ in range(ns_steps):
        gram = wide @ wide.mT
        wide = a * wide + (b * gram + c * (gram @ gram)) @ wide
    scale = 0.2 * math.sqrt(max(N, M)) if matches_adamw else math.sqrt(max(1, N / max(M, 1)))
    return widening.narrow(
        (
            (
                parameter * (1 - lr * weight_decay) - scale * lr * (wide.mT if N > M else wide)
            ).detach(),
            average.detach(),
        ),
        stored,
    )


def _radam_update(
    parameter: Tensor[Float],
    gradient: Tensor[Float],
    exp_avg: Tensor[Float],
    exp_avg_sq: Tensor[Float],
    step: int = 1,
    lr: float = 0.001,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-08,
    weight_decay: float = 0.0,
    decoupled_weight_decay: bool = False,
    maximize: bool = False,
) -> tuple[Tensor[Float], ...]:
    """One step of RAdam: the new parameter, and the new running means of the gradient and of its
    square.
    """
    parameter, gradient, exp_avg, exp_avg_sq = align(
        "radam_update", Float, parameter, gradient, exp_avg, exp_avg_sq, lift=False
    )
    step = check.integer("radam_update", "step", step)
    lr = check.number("radam_update", "lr", lr)
    beta1 = check.number("radam_update", "beta1", beta1)
    beta2 = check.number("radam_update", "beta2", beta2)
    eps = check.number("radam_update", "eps", eps)
    weight_decay = check.number("radam_update", "weight_decay", weight_decay)
    decoupled_weight_decay = check.flag(
        "radam_update", "decoupled_weight_decay", decoupled_weight_decay
    )
    maximize = check.flag("radam_update", "maximize", maximize)
    check.holds("radam_update", step > 0, "step > 0", step=step)
    check.holds(
        "radam_update",
        0 <= beta1 < 1 and 0 <= beta2 < 1,
        "0 <= beta1 < 1 and 0 <= beta2 < 1",
        beta1=beta1,
        beta2=beta2,
    )
    if not all(other.shape == parameter.shape for other in (gradient, exp_avg, exp_avg_sq)):
        raise ValueError(
            f"radam_update: the parameter has shape {parameter.shape}, but its gradient or state has another"
        )
    as_rows = find_rows(
        "_radam_update",
        parameter,
        gradient,
        exp_avg,
        exp_avg_sq,
        whole=[(gradient, exp_avg), (gradient, exp_avg_sq)],
        reduces=False,
    )
    if as_rows and (
        from_rows := as_rows.run(
            parameter,
            gradient,
            exp_avg,
            exp_avg_sq,
            step,
            lr,
            beta1,
            beta2,
            eps,
            weight_decay,
            decoupled_weight_decay,
            maximize,
            results=3,
            differentiable=False,
        )
    ):
        return tuple(from_rows)
    if stored := widening.narrow_dtype(parameter):
        parameter = widening.widen(parameter)
        gradient = widening.widen(gradient)
        exp_avg = widening.widen(exp_avg)
        exp_avg_sq = widening.widen(exp_avg_sq)
    slope = gradient * (-1 if maximize else 1)
    if decoupled_weight_decay:
        parameter = parameter * (1 - lr * weight_decay)
    elif weight_decay != 0:
        slope = slope + weight_decay * parameter
    first = beta1 * exp_avg + (1 - beta1) * slope
    second = beta2 * exp_avg_sq + (1 - beta2) * slope * slope
    # How many gradients the second mean is worth in the end, and by now.
    most = 2 / (1 - beta2) - 1
    samples = most - 2 * step * beta2**step / (1 - beta2**step)
    rate = lr / (1 - beta1**step)
    if samples > 5:
        trust = math.sqrt(
            (samples - 4)
            * (samples - 2)
            * most
            / ((most - 4) * (most - 2) * samples)
            * (1 - beta2**step)
        )
        return widening.narrow(
            (
                (parameter - rate * trust * first / (second.sqrt() + eps)).detach(),
                first.detach(),
                second.detach(),
            ),
            stored,
        )
    return widening.narrow(
        ((parameter - rate * first).detach(), first.detach(), second.detach()), stored
    )


def _rmsprop_update(
    parameter: Tensor[Float],
    gradient: Tensor[Float],
    square_avg: Tensor[Float],
    momentum_buffer: Tensor[Float] | None = None,
    grad_avg: Tensor[Float] | None = None,
    lr: float = 0.01,
    alpha: float = 0.99,
    eps: float = 1e-08,
    weight_decay: float = 0.0,
    momentum: float = 0.0,
    maximize: bool = False,
) -> tuple[Tensor[Float], ...]:
    """One step of RMSprop: the new parameter, then each new state that was given.

    With `grad_avg` it is centred: it divides by the gradient's deviation.
    """
    parameter, gradient, square_avg, momentum_buffer, grad_avg = align(
        "rmsprop_update",
        Float,
        parameter,
        gradient,
        square_avg,
        momentum_buffer,
        grad_avg,
        optional=(3, 4),
        lift=False,
    )
    lr = check.number("rmsprop_update", "lr", lr)
    alpha = check.number("rmsprop_update", "alpha", alpha)
    eps = check.number("rmsprop_update", "eps", eps)
    weight_decay = check.number("rmsprop_update", "weight_decay", weight_decay)
    momentum = check.number("rmsprop_update", "momentum", momentum)
    maximize = check.flag("rmsprop_update", "maximize", maximize)
    if not all(
        other is None or other.shape == parameter.shape
        for other in (gradient, square_avg, momentum_buffer, grad_avg)
    ):
        raise ValueError(
            f"rmsprop_update: the parameter has shape {parameter.shape}, but its gradient or state has another"
        )
    if momentum_buffer is None:
        if grad_avg is None:
            as_rows = find_rows(
                "_rmsprop_update",
                parameter,
                gradient,
                square_avg,
                whole=[(gradient, square_avg)],
                reduces=False,
            )
            if as_rows and (
                from_rows := as_rows.run(
                    parameter,
                    gradient,
                    square_avg,
                    momentum_buffer,
                    grad_avg,
                    lr,
                    alpha,
                    eps,
                    weight_decay,
                    momentum,
                    maximize,
                    results=2,
                    differentiable=False,
                )
            ):
                return tuple(from_rows)
        else:
            as_rows = find_rows(
                "_rmsprop_update",
                parameter,
                gradient,
                square_avg,
                grad_avg,
                whole=[(gradient, square_avg), (gradient, grad_avg)],
                reduces=False,
            )
            if as_rows and (
                from_rows := as_rows.run(
                    parameter,
                    gradient,
                    square_avg,
                    momentum_buffer,
                    grad_avg,
                    lr,
                    alpha,
                    eps,
                    weight_decay,
                    momentum,
                    maximize,
                    results=3,
                    differentiable=False,
                )
            ):
                return tuple(from_rows)
    else:
        if grad_avg is None:
            as_rows = find_rows(
                "_rmsprop_update",
                parameter,
                gradient,
                square_avg,
                momentum_buffer,
                whole=[(gradient, square_avg)],
                reduces=False,
            )
            if as_rows and (
                from_rows := as_rows.run(
                    parameter,
                    gradient,
                    square_avg,
                    momentum_buffer,
                    grad_avg,
                    lr,
                    alpha,
                    eps,
                    weight_decay,
                    momentum,
                    maximize,
                    results=3,
                    differentiable=False,
                )
            ):
                return tuple(from_rows)
        else:
            as_rows = find_rows(
                "_rmsprop_update",
                parameter,
                gradient,
                square_avg,
                momentum_buffer,
                grad_avg,
                whole=[(gradient, square_avg), (gradient, grad_avg)],
                reduces=False,
            )
            if as_rows and (
                from_rows := as_rows.run(
                    parameter,
                    gradient,
                    square_avg,
                    momentum_buffer,
                    grad_avg,
                    lr,
                    alpha,
                    eps,
                    weight_decay,
                    momentum,
                    maximize,
                    results=4,
                    differentiable=False,
                )
            ):
                return tuple(from_rows)
    if stored := widening.narrow_dtype(parameter):
        parameter = widening.widen(parameter)
        gradient = widening.widen(gradient)
        square_avg = widening.widen(square_avg)
        momentum_buffer = widening.widen(momentum_buffer)
        grad_avg = widening.widen(grad_avg)
    slope = gradient * (-1 if maximize else 1)
    if weight_decay != 0:
        slope = slope + weight_decay * parameter
    mean_square = alpha * square_avg + (1 - alpha) * slope * slope
    centres = [] if grad_avg is None else [alpha * grad_avg + (1 - alpha) * slope]
    spread = mean_square if grad_avg is None else mean_square - centres[0] * centres[0]
    change = slope / (spread.sqrt() + eps)
    if momentum_buffer is None:
        return widening.narrow(
            tuple(item.detach() for item in (parameter - lr * change, mean_square, *centres)),
            stored,
        )
    velocity = momentum * momentum_buffer + change
    return widening.narrow(
        tuple(
            item.detach() for item in (parameter - lr * velocity, mean_square, velocity, *centres)
        ),
        stored,
    )


def _sgd_update(
    parameter: Tensor[Float],
    gradient: Tensor[Float],
    momentum_buffer: Tensor[Float] | None = None,
    lr: float = 0.001,
    momentum: float = 0.0,
    dampening: float = 0.0,
    weight_decay: float = 0.0,
    nesterov: bool = False,
    maximize: bool = False,
) -> tuple[Tensor[Float], ...]:
    """One step of SGD: the new parameter, then the new momentum buffer if one was given.

    The first step takes a buffer of zeros and no dampening.
    """
    parameter, gradient, momentum_buffer = align(
        "sgd_update", Float, parameter, gradient, momentum_buffer, optional=(2,), lift=False
    )
    lr = check.number("sgd_update", "lr", lr)
    momentum = check.number("sgd_update", "momentum", momentum)
    dampening = check.number("sgd_update", "dampening", dampening)
    weight_decay = check.number("sgd_update", "weight_decay", weight_decay)
    nesterov = check.flag("sgd_update", "nesterov", nesterov)
    maximize = check.flag("sgd_update", "maximize", maximize)
    if not all(
        other is None or other.shape == parameter.shape for other in (gradient, momentum_buffer)
    ):
        raise ValueError(
            f"sgd_update: the parameter has shape {parameter.shape}, but its gradient or state has another"
        )
    if momentum_buffer is None:
        as_rows = find_rows("_sgd_update", parameter, gradient, reduces=False)
        if as_rows and (
            from_rows := as_rows.run(
                parameter,
                gradient,
                momentum_buffer,
                lr,
                momentum,
                dampening,
                weight_decay,
                nesterov,
                maximize,
                differentiable=False,
            )
        ):
            return tuple(from_rows)
    else:
        as_rows = find_rows(
            "_sgd_update",
            parameter,
            gradient,
            momentum_buffer,
            whole=[(gradient, momentum_buffer)],
            reduces=False,
        )
        if as_rows and (
            from_rows := as_rows.run(
                parameter,
                gradient,
                momentum_buffer,
                lr,
                momentum,
                dampening,
                weight_decay,
                nesterov,
                maximize,
                results=2,
                differentiable=False,
            )
        ):
            return tuple(from_rows)
    if stored := widening.narrow_dtype(parameter):
        parameter = widening.widen(parameter)
        gradient = widening.widen(gradient)
        momentum_buffer = widening.widen(momentum_buffer)
    slope = gradient * (-1 if maximize else 1)
    if weight_decay != 0:
        slope = slope + weight_decay * parameter
    if momentum_buffer is None:
        return widening.narrow(((parameter - lr * slope).detach(),), stored)
    velocity = momentum * momentum_buffer + (1 - dampening) * slope
    return widening.narrow(
        (
            (parameter - lr * (slope + momentum * velocity if nesterov else velocity)).detach(),
            velocity.detach(),
        ),
        stored,
    )
