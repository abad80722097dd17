"""The numba kernels for the optimizers ops."""

from __future__ import annotations

import math

from framework.backends.numba import vmath
from framework.backends.numba.runtime.rows import pointwise
from framework.backends.rows import Length, Out, Results, Row
from framework.trait.backend import Backend
from framework.trait.dtypes import Array, Shape


@pointwise
def _adadelta_update__row(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    acc_delta: Row[float],
    maximize_term: float,
    weight_decay: float,
    rho: float,
    one_minus_rho: float,
    eps: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        squares = rho * square_avg[i] + one_minus_rho * total * total
        delta = vmath.sqrt(acc_delta[i] + eps) / vmath.sqrt(squares + eps) * total
        difference = parameter[i] - lr * delta
        total_2 = rho * acc_delta[i] + one_minus_rho * delta * delta
        result_0_out[i] = difference
        result_1_out[i] = squares
        result_2_out[i] = total_2


@pointwise
def _adadelta_update__row_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    acc_delta: Row[float],
    maximize_term: float,
    rho: float,
    one_minus_rho: float,
    eps: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        squares = rho * square_avg[i] + one_minus_rho * slope * slope
        delta = vmath.sqrt(acc_delta[i] + eps) / vmath.sqrt(squares + eps) * slope
        difference = parameter[i] - lr * delta
        total = rho * acc_delta[i] + one_minus_rho * delta * delta
        result_0_out[i] = difference
        result_1_out[i] = squares
        result_2_out[i] = total


@pointwise
def _adagrad_update__row(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_sum: Row[float],
    maximize_term: float,
    weight_decay: float,
    lr: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        total_2 = square_sum[i] + total * total
        difference = parameter[i] - lr * total / (vmath.sqrt(total_2) + eps)
        result_0_out[i] = difference
        result_1_out[i] = total_2


@pointwise
def _adagrad_update__row_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_sum: Row[float],
    maximize_term: float,
    lr: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = square_sum[i] + slope * slope
        difference = parameter[i] - lr * slope / (vmath.sqrt(total) + eps)
        result_0_out[i] = difference
        result_1_out[i] = total


@pointwise
def _adam_update__row(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    max_exp_avg_sq: Row[float],
    lr_weight_decay_term: float,
    maximize_term: float,
    weight_decay: float,
    beta1: float,
    one_minus_beta1: float,
    beta2: float,
    one_minus_beta2: float,
    scaled_lr_beta1: float,
    inverse_beta2_step: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
    result_3_out: Out[float],
) -> None:
    for i in range(columns):
        shrunk = parameter[i] * lr_weight_decay_term
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        first = beta1 * exp_avg[i] + one_minus_beta1 * total
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total
        largest = vmath.maximum(max_exp_avg_sq[i], second)
        moved = shrunk - scaled_lr_beta1 * first / (vmath.sqrt(largest) * inverse_beta2_step + eps)
        result_0_out[i] = moved
        result_1_out[i] = first
        result_2_out[i] = second
        result_3_out[i] = largest


@pointwise
def _adam_update__row_decoupled_weight_decay(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    max_exp_avg_sq: Row[float],
    lr_weight_decay_term: float,
    maximize_term: float,
    beta1: float,
    one_minus_beta1: float,
    beta2: float,
    one_minus_beta2: float,
    scaled_lr_beta1: float,
    inverse_beta2_step: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
    result_3_out: Out[float],
) -> None:
    for i in range(columns):
        shrunk = parameter[i] * lr_weight_decay_term
        slope = gradient[i] * maximize_term
        first = beta1 * exp_avg[i] + one_minus_beta1 * slope
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope
        largest = vmath.maximum(max_exp_avg_sq[i], second)
        moved = shrunk - scaled_lr_beta1 * first / (vmath.sqrt(largest) * inverse_beta2_step + eps)
        result_0_out[i] = moved
        result_1_out[i] = first
        result_2_out[i] = second
        result_3_out[i] = largest


@pointwise
def _adam_update__row_no_max_exp_avg_sq(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    lr_weight_decay_term: float,
    maximize_term: float,
    weight_decay: float,
    beta1: float,
    one_minus_beta1: float,
    beta2: float,
    one_minus_beta2: float,
    scaled_lr_beta1: float,
    inverse_beta2_step: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        shrunk = parameter[i] * lr_weight_decay_term
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        first = beta1 * exp_avg[i] + one_minus_beta1 * total
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total
        moved = shrunk - scaled_lr_beta1 * first / (vmath.sqrt(second) * inverse_beta2_step + eps)
        result_0_out[i] = moved
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _adam_update__row_no_max_exp_avg_sq_decoupled_weight_decay(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    lr_weight_decay_term: float,
    maximize_term: float,
    beta1: float,
    one_minus_beta1: float,
    beta2: float,
    one_minus_beta2: float,
    scaled_lr_beta1: float,
    inverse_beta2_step: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        shrunk = parameter[i] * lr_weight_decay_term
        slope = gradient[i] * maximize_term
        first = beta1 * exp_avg[i] + one_minus_beta1 * slope
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope
        moved = shrunk - scaled_lr_beta1 * first / (vmath.sqrt(second) * inverse_beta2_step + eps)
        result_0_out[i] = moved
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _radam_update__row(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    maximize_term: float,
    weight_decay: float,
    beta1: float,
    one_minus_beta1: float,
    rate: float,
    beta2: float,
    one_minus_beta2: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        first = beta1 * exp_avg[i] + one_minus_beta1 * total
        difference = parameter[i] - rate * first
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total
        result_0_out[i] = difference
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _radam_update__row_2_1_minus_beta2_minus_1(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    maximize_term: float,
    weight_decay: float,
    beta1: float,
    one_minus_beta1: float,
    beta2: float,
    one_minus_beta2: float,
    scaled_lr_beta1: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        first = beta1 * exp_avg[i] + one_minus_beta1 * total
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total
        difference = parameter[i] - scaled_lr_beta1 * first / (vmath.sqrt(second) + eps)
        result_0_out[i] = difference
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _radam_update__row_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    maximize_term: float,
    beta1: float,
    one_minus_beta1: float,
    rate: float,
    beta2: float,
    one_minus_beta2: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        first = beta1 * exp_avg[i] + one_minus_beta1 * slope
        difference = parameter[i] - rate * first
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope
        result_0_out[i] = difference
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _radam_update__row_weight_decay_is_0_2_1_minus_beta2_minus_1(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    maximize_term: float,
    beta1: float,
    one_minus_beta1: float,
    beta2: float,
    one_minus_beta2: float,
    scaled_lr_beta1: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        first = beta1 * exp_avg[i] + one_minus_beta1 * slope
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope
        difference = parameter[i] - scaled_lr_beta1 * first / (vmath.sqrt(second) + eps)
        result_0_out[i] = difference
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _radam_update__row_decoupled_weight_decay(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    one_minus_lr_weight_decay: float,
    maximize_term: float,
    beta1: float,
    one_minus_beta1: float,
    rate: float,
    beta2: float,
    one_minus_beta2: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        product = parameter[i] * one_minus_lr_weight_decay
        slope = gradient[i] * maximize_term
        first = beta1 * exp_avg[i] + one_minus_beta1 * slope
        difference = product - rate * first
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope
        result_0_out[i] = difference
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _radam_update__row_decoupled_weight_decay_2_1_minus_beta2_minus_1(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    exp_avg: Row[float],
    exp_avg_sq: Row[float],
    one_minus_lr_weight_decay: float,
    maximize_term: float,
    beta1: float,
    one_minus_beta1: float,
    beta2: float,
    one_minus_beta2: float,
    scaled_lr_beta1: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        product = parameter[i] * one_minus_lr_weight_decay
        slope = gradient[i] * maximize_term
        first = beta1 * exp_avg[i] + one_minus_beta1 * slope
        second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope
        difference = product - scaled_lr_beta1 * first / (vmath.sqrt(second) + eps)
        result_0_out[i] = difference
        result_1_out[i] = first
        result_2_out[i] = second


@pointwise
def _rmsprop_update__row(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    momentum_buffer: Row[float],
    grad_avg: Row[float],
    maximize_term: float,
    weight_decay: float,
    one_minus_alpha: float,
    alpha: float,
    eps: float,
    momentum: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
    result_3_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        product = one_minus_alpha * total
        mean_square = alpha * square_avg[i] + product * total
        total_2 = alpha * grad_avg[i] + product
        spread = mean_square - total_2 * total_2
        change = total / (vmath.sqrt(spread) + eps)
        velocity = momentum * momentum_buffer[i] + change
        difference = parameter[i] - lr * velocity
        result_0_out[i] = difference
        result_1_out[i] = mean_square
        result_2_out[i] = velocity
        result_3_out[i] = total_2


@pointwise
def _rmsprop_update__row_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    momentum_buffer: Row[float],
    grad_avg: Row[float],
    maximize_term: float,
    one_minus_alpha: float,
    alpha: float,
    eps: float,
    momentum: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
    result_3_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        product = one_minus_alpha * slope
        mean_square = alpha * square_avg[i] + product * slope
        total = alpha * grad_avg[i] + product
        spread = mean_square - total * total
        change = slope / (vmath.sqrt(spread) + eps)
        velocity = momentum * momentum_buffer[i] + change
        difference = parameter[i] - lr * velocity
        result_0_out[i] = difference
        result_1_out[i] = mean_square
        result_2_out[i] = velocity
        result_3_out[i] = total


@pointwise
def _rmsprop_update__row_no_grad_avg(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    weight_decay: float,
    alpha: float,
    one_minus_alpha: float,
    eps: float,
    momentum: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        mean_square = alpha * square_avg[i] + one_minus_alpha * total * total
        change = total / (vmath.sqrt(mean_square) + eps)
        velocity = momentum * momentum_buffer[i] + change
        difference = parameter[i] - lr * velocity
        result_0_out[i] = difference
        result_1_out[i] = mean_square
        result_2_out[i] = velocity


@pointwise
def _rmsprop_update__row_no_grad_avg_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    alpha: float,
    one_minus_alpha: float,
    eps: float,
    momentum: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        mean_square = alpha * square_avg[i] + one_minus_alpha * slope * slope
        change = slope / (vmath.sqrt(mean_square) + eps)
        velocity = momentum * momentum_buffer[i] + change
        difference = parameter[i] - lr * velocity
        result_0_out[i] = difference
        result_1_out[i] = mean_square
        result_2_out[i] = velocity


@pointwise
def _rmsprop_update__row_no_momentum_buffer(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    grad_avg: Row[float],
    maximize_term: float,
    weight_decay: float,
    one_minus_alpha: float,
    alpha: float,
    eps: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        product = one_minus_alpha * total
        mean_square = alpha * square_avg[i] + product * total
        total_2 = alpha * grad_avg[i] + product
        spread = mean_square - total_2 * total_2
        change = total / (vmath.sqrt(spread) + eps)
        difference = parameter[i] - lr * change
        result_0_out[i] = difference
        result_1_out[i] = mean_square
        result_2_out[i] = total_2


@pointwise
def _rmsprop_update__row_no_momentum_buffer_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    grad_avg: Row[float],
    maximize_term: float,
    one_minus_alpha: float,
    alpha: float,
    eps: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
    result_2_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        product = one_minus_alpha * slope
        mean_square = alpha * square_avg[i] + product * slope
        total = alpha * grad_avg[i] + product
        spread = mean_square - total * total
        change = slope / (vmath.sqrt(spread) + eps)
        difference = parameter[i] - lr * change
        result_0_out[i] = difference
        result_1_out[i] = mean_square
        result_2_out[i] = total


@pointwise
def _rmsprop_update__row_no_momentum_buffer_no_grad_avg(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    maximize_term: float,
    weight_decay: float,
    alpha: float,
    one_minus_alpha: float,
    eps: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        mean_square = alpha * square_avg[i] + one_minus_alpha * total * total
        change = total / (vmath.sqrt(mean_square) + eps)
        difference = parameter[i] - lr * change
        result_0_out[i] = difference
        result_1_out[i] = mean_square


@pointwise
def _rmsprop_update__row_no_momentum_buffer_no_grad_avg_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    square_avg: Row[float],
    maximize_term: float,
    alpha: float,
    one_minus_alpha: float,
    eps: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        mean_square = alpha * square_avg[i] + one_minus_alpha * slope * slope
        change = slope / (vmath.sqrt(mean_square) + eps)
        difference = parameter[i] - lr * change
        result_0_out[i] = difference
        result_1_out[i] = mean_square


@pointwise
def _sgd_update__row(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    weight_decay: float,
    momentum: float,
    one_minus_dampening: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        velocity = momentum * momentum_buffer[i] + one_minus_dampening * total
        difference = parameter[i] - lr * velocity
        result_0_out[i] = difference
        result_1_out[i] = velocity


@pointwise
def _sgd_update__row_nesterov(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    weight_decay: float,
    momentum: float,
    one_minus_dampening: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        velocity = momentum * momentum_buffer[i] + one_minus_dampening * total
        difference = parameter[i] - lr * (total + momentum * velocity)
        result_0_out[i] = difference
        result_1_out[i] = velocity


@pointwise
def _sgd_update__row_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    momentum: float,
    one_minus_dampening: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        velocity = momentum * momentum_buffer[i] + one_minus_dampening * slope
        difference = parameter[i] - lr * velocity
        result_0_out[i] = difference
        result_1_out[i] = velocity


@pointwise
def _sgd_update__row_weight_decay_is_0_nesterov(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    momentum: float,
    one_minus_dampening: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        velocity = momentum * momentum_buffer[i] + one_minus_dampening * slope
        difference = parameter[i] - lr * (slope + momentum * velocity)
        result_0_out[i] = difference
        result_1_out[i] = velocity


@pointwise
def _sgd_update__row_no_momentum_buffer(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    maximize_term: float,
    weight_decay: float,
    lr: float,
    result: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        total = slope + weight_decay * parameter[i]
        result[i] = parameter[i] - lr * total


@pointwise
def _sgd_update__row_no_momentum_buffer_weight_decay_is_0(
    columns: Length,
    parameter: Row[float],
    gradient: Row[float],
    maximize_term: float,
    lr: float,
    result: Out[float],
) -> None:
    for i in range(columns):
        slope = gradient[i] * maximize_term
        result[i] = parameter[i] - lr * slope


class OptimizersKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _adadelta_update__forward(
        self,
        shape: Shape,
        parameter: Array,
        gradient: Array,
        square_avg: Array,
        acc_delta: Array,
        lr: float,
        rho: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> Results[Array]:
        if weight_decay == 0:
            return _adadelta_update__row_weight_decay_is_0.results(
                shape,
                parameter,
                gradient,
                square_avg,
                acc_delta,
                -1 if maximize else 1,
                rho,
                1 - rho,
                eps,
                lr,
            )
        return _adadelta_update__row.results(
            shape,
            parameter,
            gradient,
            square_avg,
            acc_delta,
            -1 if maximize else 1,
            weight_decay,
            rho,
            1 - rho,
            eps,
            lr,
        )

    def _adagrad_update__forward(
        self,
        shape: Shape,
        parameter: Array,
        gradient: Array,
        square_sum: Array,
        lr: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> Results[Array]:
        if weight_decay == 0:
            return _adagrad_update__row_weight_decay_is_0.results(
                shape, parameter, gradient, square_sum, -1 if maximize else 1, lr, eps
            )
        return _adagrad_update__row.results(
            shape, parameter, gradient, square_sum, -1 if maximize else 1, weight_decay, lr, eps
        )

    def _adam_update__forward(
        self,
        shape: Shape,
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
    ) -> Results[Array]:
        if max_exp_avg_sq is None:
            if weight_decay == 0:
                return _adam_update__row_no_max_exp_avg_sq_decoupled_weight_decay.results(
                    shape,
                    parameter,
                    gradient,
                    exp_avg,
                    exp_avg_sq,
                    1 - lr * weight_decay if decoupled_weight_decay else 1,
                    -1 if maximize else 1,
                    beta1,
                    1 - beta1,
                    beta2,
                    1 - beta2,
                    lr / (1 - beta1**step),
                    1 / math.sqrt(1 - beta2**step),
                    eps,
                )
            if decoupled_weight_decay:
                return _adam_update__row_no_max_exp_avg_sq_decoupled_weight_decay.results(
                    shape,
                    parameter,
                    gradient,
                    exp_avg,
                    exp_avg_sq,
                    1 - lr * weight_decay if decoupled_weight_decay else 1,
                    -1 if maximize else 1,
                    beta1,
                    1 - beta1,
                    beta2,
                    1 - beta2,
                    lr / (1 - beta1**step),
                    1 / math.sqrt(1 - beta2**step),
                    eps,
                )
            return _adam_update__row_no_max_exp_avg_sq.results(
                shape,
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                1 - lr * weight_decay if decoupled_weight_decay else 1,
                -1 if maximize else 1,
                weight_decay,
                beta1,
                1 - beta1,
                beta2,
                1 - beta2,
                lr / (1 - beta1**step),
                1 / math.sqrt(1 - beta2**step),
                eps,
            )
        if weight_decay == 0:
            return _adam_update__row_decoupled_weight_decay.results(
                shape,
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                max_exp_avg_sq,
                1 - lr * weight_decay if decoupled_weight_decay else 1,
                -1 if maximize else 1,
                beta1,
                1 - beta1,
                beta2,
                1 - beta2,
                lr / (1 - beta1**step),
                1 / math.sqrt(1 - beta2**step),
                eps,
            )
        if decoupled_weight_decay:
            return _adam_update__row_decoupled_weight_decay.results(
                shape,
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                max_exp_avg_sq,
                1 - lr * weight_decay if decoupled_weight_decay else 1,
                -1 if maximize else 1,
                beta1,
                1 - beta1,
                beta2,
                1 - beta2,
                lr / (1 - beta1**step),
                1 / math.sqrt(1 - beta2**step),
                eps,
            )
        return _adam_update__row.results(
            shape,
            parameter,
            gradient,
            exp_avg,
            exp_avg_sq,
            max_exp_avg_sq,
            1 - lr * weight_decay if decoupled_weight_decay else 1,
            -1 if maximize else 1,
            weight_decay,
            beta1,
            1 - beta1,
            beta2,
            1 - beta2,
            lr / (1 - beta1**step),
            1 / math.sqrt(1 - beta2**step),
            eps,
        )

    def _radam_update__forward(
        self,
        shape: Shape,
        parameter: Array,
        gradient: Array,
        exp_avg: Array,
        exp_avg_sq: Array,
        step: int,
        lr: float,
        beta1: float,
        beta2: float,
        eps: float,
        weight_decay: float,
        decoupled_weight_decay: bool,
        maximize: bool,
    ) -> Results[Array]:
        if decoupled_weight_decay:
            if 2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) > 5:
                return _radam_update__row_decoupled_weight_decay_2_1_minus_beta2_minus_1.results(
                    shape,
                    parameter,
                    gradient,
                    exp_avg,
                    exp_avg_sq,
                    1 - lr * weight_decay,
                    -1 if maximize else 1,
                    beta1,
                    1 - beta1,
                    beta2,
                    1 - beta2,
                    lr
                    / (1 - beta1**step)
                    * math.sqrt(
                        (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) - 4)
                        * (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) - 2)
                        * (2 / (1 - beta2) - 1)
                        / (
                            (2 / (1 - beta2) - 1 - 4)
                            * (2 / (1 - beta2) - 1 - 2)
                            * (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step))
                        )
                        * (1 - beta2**step)
                    ),
                    eps,
                )
            return _radam_update__row_decoupled_weight_decay.results(
                shape,
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                1 - lr * weight_decay,
                -1 if maximize else 1,
                beta1,
                1 - beta1,
                lr / (1 - beta1**step),
                beta2,
                1 - beta2,
            )
        if weight_decay == 0:
            if 2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) > 5:
                return _radam_update__row_weight_decay_is_0_2_1_minus_beta2_minus_1.results(
                    shape,
                    parameter,
                    gradient,
                    exp_avg,
                    exp_avg_sq,
                    -1 if maximize else 1,
                    beta1,
                    1 - beta1,
                    beta2,
                    1 - beta2,
                    lr
                    / (1 - beta1**step)
                    * math.sqrt(
                        (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) - 4)
                        * (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) - 2)
                        * (2 / (1 - beta2) - 1)
                        / (
                            (2 / (1 - beta2) - 1 - 4)
                            * (2 / (1 - beta2) - 1 - 2)
                            * (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step))
                        )
                        * (1 - beta2**step)
                    ),
                    eps,
                )
            return _radam_update__row_weight_decay_is_0.results(
                shape,
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                -1 if maximize else 1,
                beta1,
                1 - beta1,
                lr / (1 - beta1**step),
                beta2,
                1 - beta2,
            )
        if 2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) > 5:
            return _radam_update__row_2_1_minus_beta2_minus_1.results(
                shape,
                parameter,
                gradient,
                exp_avg,
                exp_avg_sq,
                -1 if maximize else 1,
                weight_decay,
                beta1,
                1 - beta1,
                beta2,
                1 - beta2,
                lr
                / (1 - beta1**step)
                * math.sqrt(
                    (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) - 4)
                    * (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step) - 2)
                    * (2 / (1 - beta2) - 1)
                    / (
                        (2 / (1 - beta2) - 1 - 4)
                        * (2 / (1 - beta2) - 1 - 2)
                        * (2 / (1 - beta2) - 1 - 2 * step * beta2**step / (1 - beta2**step))
                    )
                    * (1 - beta2**step)
                ),
                eps,
            )
        return _radam_update__row.results(
            shape,
            parameter,
            gradient,
            exp_avg,
            exp_avg_sq,
            -1 if maximize else 1,
            weight_decay,
            beta1,
            1 - beta1,
            lr / (1 - beta1**step),
            beta2,
            1 - beta2,
        )

    def _rmsprop_update__forward(
        self,
        shape: Shape,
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
    ) -> Results[Array]:
        if momentum_buffer is None:
            if grad_avg is None:
                if weight_decay == 0:
                    return _rmsprop_update__row_no_momentum_buffer_no_grad_avg_weight_decay_is_0.results(
                        shape,
                        parameter,
                        gradient,
                        square_avg,
                        -1 if maximize else 1,
                        alpha,
                        1 - alpha,
                        eps,
                        lr,
                    )
                return _rmsprop_update__row_no_momentum_buffer_no_grad_avg.results(
                    shape,
                    parameter,
                    gradient,
                    square_avg,
                    -1 if maximize else 1,
                    weight_decay,
                    alpha,
                    1 - alpha,
                    eps,
                    lr,
                )
            if weight_decay == 0:
                return _rmsprop_update__row_no_momentum_buffer_weight_decay_is_0.results(
                    shape,
                    parameter,
                    gradient,
                    square_avg,
                    grad_avg,
                    -1 if maximize else 1,
                    1 - alpha,
                    alpha,
                    eps,
                    lr,
                )
            return _rmsprop_update__row_no_momentum_buffer.results(
                shape,
                parameter,
                gradient,
                square_avg,
                grad_avg,
                -1 if maximize else 1,
                weight_decay,
                1 - alpha,
                alpha,
                eps,
                lr,
            )
        if grad_avg is None:
            if weight_decay == 0:
                return _rmsprop_update__row_no_grad_avg_weight_decay_is_0.results(
                    shape,
                    parameter,
                    gradient,
                    square_avg,
                    momentum_buffer,
                    -1 if maximize else 1,
                    alpha,
                    1 - alpha,
                    eps,
                    momentum,
                    lr,
                )
            return _rmsprop_update__row_no_grad_avg.results(
                shape,
                parameter,
                gradient,
                square_avg,
                momentum_buffer,
                -1 if maximize else 1,
                weight_decay,
                alpha,
                1 - alpha,
                eps,
                momentum,
                lr,
            )
        if weight_decay == 0:
            return _rmsprop_update__row_weight_decay_is_0.results(
                shape,
                parameter,
                gradient,
                square_avg,
                momentum_buffer,
                grad_avg,
                -1 if maximize else 1,
                1 - alpha,
                alpha,
                eps,
                momentum,
                lr,
            )
        return _rmsprop_update__row.results(
            shape,
            parameter,
            gradient,
            square_avg,
            momentum_buffer,
            grad_avg,
            -1 if maximize else 1,
            weight_decay,
            1 - alpha,
            alpha,
            eps,
            momentum,
            lr,
        )

    def _sgd_update__forward(
        self,
        shape: Shape,
        parameter: Array,
        gradient: Array,
        momentum_buffer: Array | None,
        lr: float,
        momentum: float,
        dampening: float,
        weight_decay: float,
        nesterov: bool,
        maximize: bool,
    ) -> Results[Array]:
        if momentum_buffer is None:
            if weight_decay == 0:
                return _sgd_update__row_no_momentum_buffer_weight_decay_is_0.results(
                    shape, parameter, gradient, -1 if maximize else 1, lr
                )
            return _sgd_update__row_no_momentum_buffer.results(
                shape, parameter, gradient, -1 if maximize else 1, weight_decay, lr
            )
        if weight_decay == 0:
            if nesterov:
                return _sgd_update__row_weight_decay_is_0_nesterov.results(
                    shape,
                    parameter,
                    gradient,
                    momentum_buffer,
                    -1 if maximize else 1,
                    momentum,
                    1 - dampening,
                    lr,
                )
            return _sgd_update__row_weight_decay_is_0.results(
                shape,
                parameter,
                gradient,
                momentum_buffer,
                -1 if maximize else 1,
                momentum,
                1 - dampening,
                lr,
            )
        if nesterov:
            return _sgd_update__row_nesterov.results(
                shape,
                parameter,
                gradient,
                momentum_buffer,
                -1 if maximize else 1,
                weight_decay,
                momentum,
                1 - dampening,
                lr,
            )
        return _sgd_update__row.results(
            shape,
            parameter,
            gradient,
            momentum_buffer,
            -1 if maximize else 1,
            weight_decay,
            momentum,
            1 - dampening,
            lr,
        )
