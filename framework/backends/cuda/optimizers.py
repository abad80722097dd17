"""The cuda kernels for the optimizers ops."""

from __future__ import annotations

import math

from framework.backends.cuda.runtime.array import DeviceArray
from framework.backends.cuda.runtime.rows import pointwise
from framework.backends.rows import Out, Results, Row
from framework.trait.backend import Backend
from framework.trait.dtypes import Shape


@pointwise
def _adadelta_update__row(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto squares = rho * square_avg[i] + one_minus_rho * total * total;
        auto delta = op::sqrt(acc_delta[i] + eps) / op::sqrt(squares + eps) * total;
        auto difference = parameter[i] - lr * delta;
        auto total_2 = rho * acc_delta[i] + one_minus_rho * delta * delta;
        result_0_out.set(i, difference);
        result_1_out.set(i, squares);
        result_2_out.set(i, total_2);
    });
    """


@pointwise
def _adadelta_update__row_weight_decay_is_0(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto squares = rho * square_avg[i] + one_minus_rho * slope * slope;
        auto delta = op::sqrt(acc_delta[i] + eps) / op::sqrt(squares + eps) * slope;
        auto difference = parameter[i] - lr * delta;
        auto total = rho * acc_delta[i] + one_minus_rho * delta * delta;
        result_0_out.set(i, difference);
        result_1_out.set(i, squares);
        result_2_out.set(i, total);
    });
    """


@pointwise
def _adagrad_update__row(
    parameter: Row[float],
    gradient: Row[float],
    square_sum: Row[float],
    maximize_term: float,
    weight_decay: float,
    lr: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto total_2 = square_sum[i] + total * total;
        auto difference = parameter[i] - lr * total / (op::sqrt(total_2) + eps);
        result_0_out.set(i, difference);
        result_1_out.set(i, total_2);
    });
    """


@pointwise
def _adagrad_update__row_weight_decay_is_0(
    parameter: Row[float],
    gradient: Row[float],
    square_sum: Row[float],
    maximize_term: float,
    lr: float,
    eps: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = square_sum[i] + slope * slope;
        auto difference = parameter[i] - lr * slope / (op::sqrt(total) + eps);
        result_0_out.set(i, difference);
        result_1_out.set(i, total);
    });
    """


@pointwise
def _adam_update__row(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto shrunk = parameter[i] * lr_weight_decay_term;
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * total;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total;
        auto largest = op::maximum(max_exp_avg_sq[i], second);
        auto moved = shrunk - scaled_lr_beta1 * first / (op::sqrt(largest) * inverse_beta2_step + eps);
        result_0_out.set(i, moved);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
        result_3_out.set(i, largest);
    });
    """


@pointwise
def _adam_update__row_decoupled_weight_decay(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto shrunk = parameter[i] * lr_weight_decay_term;
        auto slope = gradient[i] * maximize_term;
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * slope;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope;
        auto largest = op::maximum(max_exp_avg_sq[i], second);
        auto moved = shrunk - scaled_lr_beta1 * first / (op::sqrt(largest) * inverse_beta2_step + eps);
        result_0_out.set(i, moved);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
        result_3_out.set(i, largest);
    });
    """


@pointwise
def _adam_update__row_no_max_exp_avg_sq(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto shrunk = parameter[i] * lr_weight_decay_term;
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * total;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total;
        auto moved = shrunk - scaled_lr_beta1 * first / (op::sqrt(second) * inverse_beta2_step + eps);
        result_0_out.set(i, moved);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _adam_update__row_no_max_exp_avg_sq_decoupled_weight_decay(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto shrunk = parameter[i] * lr_weight_decay_term;
        auto slope = gradient[i] * maximize_term;
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * slope;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope;
        auto moved = shrunk - scaled_lr_beta1 * first / (op::sqrt(second) * inverse_beta2_step + eps);
        result_0_out.set(i, moved);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _radam_update__row(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * total;
        auto difference = parameter[i] - rate * first;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total;
        result_0_out.set(i, difference);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _radam_update__row_2_1_minus_beta2_minus_1(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * total;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * total * total;
        auto difference = parameter[i] - scaled_lr_beta1 * first / (op::sqrt(second) + eps);
        result_0_out.set(i, difference);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _radam_update__row_weight_decay_is_0(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * slope;
        auto difference = parameter[i] - rate * first;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope;
        result_0_out.set(i, difference);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _radam_update__row_weight_decay_is_0_2_1_minus_beta2_minus_1(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * slope;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope;
        auto difference = parameter[i] - scaled_lr_beta1 * first / (op::sqrt(second) + eps);
        result_0_out.set(i, difference);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _radam_update__row_decoupled_weight_decay(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto product = parameter[i] * one_minus_lr_weight_decay;
        auto slope = gradient[i] * maximize_term;
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * slope;
        auto difference = product - rate * first;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope;
        result_0_out.set(i, difference);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _radam_update__row_decoupled_weight_decay_2_1_minus_beta2_minus_1(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto product = parameter[i] * one_minus_lr_weight_decay;
        auto slope = gradient[i] * maximize_term;
        auto first = beta1 * exp_avg[i] + one_minus_beta1 * slope;
        auto second = beta2 * exp_avg_sq[i] + one_minus_beta2 * slope * slope;
        auto difference = product - scaled_lr_beta1 * first / (op::sqrt(second) + eps);
        result_0_out.set(i, difference);
        result_1_out.set(i, first);
        result_2_out.set(i, second);
    });
    """


@pointwise
def _rmsprop_update__row(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto product = one_minus_alpha * total;
        auto mean_square = alpha * square_avg[i] + product * total;
        auto total_2 = alpha * grad_avg[i] + product;
        auto spread = mean_square - total_2 * total_2;
        auto change = total / (op::sqrt(spread) + eps);
        auto velocity = momentum * momentum_buffer[i] + change;
        auto difference = parameter[i] - lr * velocity;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
        result_2_out.set(i, velocity);
        result_3_out.set(i, total_2);
    });
    """


@pointwise
def _rmsprop_update__row_weight_decay_is_0(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto product = one_minus_alpha * slope;
        auto mean_square = alpha * square_avg[i] + product * slope;
        auto total = alpha * grad_avg[i] + product;
        auto spread = mean_square - total * total;
        auto change = slope / (op::sqrt(spread) + eps);
        auto velocity = momentum * momentum_buffer[i] + change;
        auto difference = parameter[i] - lr * velocity;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
        result_2_out.set(i, velocity);
        result_3_out.set(i, total);
    });
    """


@pointwise
def _rmsprop_update__row_no_grad_avg(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto mean_square = alpha * square_avg[i] + one_minus_alpha * total * total;
        auto change = total / (op::sqrt(mean_square) + eps);
        auto velocity = momentum * momentum_buffer[i] + change;
        auto difference = parameter[i] - lr * velocity;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
        result_2_out.set(i, velocity);
    });
    """


@pointwise
def _rmsprop_update__row_no_grad_avg_weight_decay_is_0(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto mean_square = alpha * square_avg[i] + one_minus_alpha * slope * slope;
        auto change = slope / (op::sqrt(mean_square) + eps);
        auto velocity = momentum * momentum_buffer[i] + change;
        auto difference = parameter[i] - lr * velocity;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
        result_2_out.set(i, velocity);
    });
    """


@pointwise
def _rmsprop_update__row_no_momentum_buffer(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto product = one_minus_alpha * total;
        auto mean_square = alpha * square_avg[i] + product * total;
        auto total_2 = alpha * grad_avg[i] + product;
        auto spread = mean_square - total_2 * total_2;
        auto change = total / (op::sqrt(spread) + eps);
        auto difference = parameter[i] - lr * change;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
        result_2_out.set(i, total_2);
    });
    """


@pointwise
def _rmsprop_update__row_no_momentum_buffer_weight_decay_is_0(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto product = one_minus_alpha * slope;
        auto mean_square = alpha * square_avg[i] + product * slope;
        auto total = alpha * grad_avg[i] + product;
        auto spread = mean_square - total * total;
        auto change = slope / (op::sqrt(spread) + eps);
        auto difference = parameter[i] - lr * change;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
        result_2_out.set(i, total);
    });
    """


@pointwise
def _rmsprop_update__row_no_momentum_buffer_no_grad_avg(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto mean_square = alpha * square_avg[i] + one_minus_alpha * total * total;
        auto change = total / (op::sqrt(mean_square) + eps);
        auto difference = parameter[i] - lr * change;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
    });
    """


@pointwise
def _rmsprop_update__row_no_momentum_buffer_no_grad_avg_weight_decay_is_0(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto mean_square = alpha * square_avg[i] + one_minus_alpha * slope * slope;
        auto change = slope / (op::sqrt(mean_square) + eps);
        auto difference = parameter[i] - lr * change;
        result_0_out.set(i, difference);
        result_1_out.set(i, mean_square);
    });
    """


@pointwise
def _sgd_update__row(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto velocity = momentum * momentum_buffer[i] + one_minus_dampening * total;
        auto difference = parameter[i] - lr * velocity;
        result_0_out.set(i, difference);
        result_1_out.set(i, velocity);
    });
    """


@pointwise
def _sgd_update__row_nesterov(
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
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        auto velocity = momentum * momentum_buffer[i] + one_minus_dampening * total;
        auto difference = parameter[i] - lr * (total + momentum * velocity);
        result_0_out.set(i, difference);
        result_1_out.set(i, velocity);
    });
    """


@pointwise
def _sgd_update__row_weight_decay_is_0(
    parameter: Row[float],
    gradient: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    momentum: float,
    one_minus_dampening: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto velocity = momentum * momentum_buffer[i] + one_minus_dampening * slope;
        auto difference = parameter[i] - lr * velocity;
        result_0_out.set(i, difference);
        result_1_out.set(i, velocity);
    });
    """


@pointwise
def _sgd_update__row_weight_decay_is_0_nesterov(
    parameter: Row[float],
    gradient: Row[float],
    momentum_buffer: Row[float],
    maximize_term: float,
    momentum: float,
    one_minus_dampening: float,
    lr: float,
    result_0_out: Out[float],
    result_1_out: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto velocity = momentum * momentum_buffer[i] + one_minus_dampening * slope;
        auto difference = parameter[i] - lr * (slope + momentum * velocity);
        result_0_out.set(i, difference);
        result_1_out.set(i, velocity);
    });
    """


@pointwise
def _sgd_update__row_no_momentum_buffer(
    parameter: Row[float],
    gradient: Row[float],
    maximize_term: float,
    weight_decay: float,
    lr: float,
    result: Out[float],
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        auto total = slope + weight_decay * parameter[i];
        result.set(i, parameter[i] - lr * total);
    });
    """


@pointwise
def _sgd_update__row_no_momentum_buffer_weight_decay_is_0(
    parameter: Row[float], gradient: Row[float], maximize_term: float, lr: float, result: Out[float]
) -> str:
    return """
    row.each([&](auto i) {
        auto slope = gradient[i] * maximize_term;
        result.set(i, parameter[i] - lr * slope);
    });
    """


class OptimizersKernels(Backend[DeviceArray]):
    """The cuda backend's share of the trait for these ops."""

    def _adadelta_update__forward(
        self,
        shape: Shape,
        parameter: DeviceArray,
        gradient: DeviceArray,
        square_avg: DeviceArray,
        acc_delta: DeviceArray,
        lr: float,
        rho: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> Results[DeviceArray]:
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
        parameter: DeviceArray,
        gradient: DeviceArray,
        square_sum: DeviceArray,
        lr: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> Results[DeviceArray]:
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
    ) -> Results[DeviceArray]:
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
        parameter: DeviceArray,
        gradient: DeviceArray,
        exp_avg: DeviceArray,
        exp_avg_sq: DeviceArray,
        step: int,
        lr: float,
        beta1: float,
        beta2: float,
        eps: float,
        weight_decay: float,
        decoupled_weight_decay: bool,
        maximize: bool,
    ) -> Results[DeviceArray]:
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
    ) -> Results[DeviceArray]:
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
        parameter: DeviceArray,
        gradient: DeviceArray,
        momentum_buffer: DeviceArray | None,
        lr: float,
        momentum: float,
        dampening: float,
        weight_decay: float,
        nesterov: bool,
        maximize: bool,
    ) -> Results[DeviceArray]:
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
