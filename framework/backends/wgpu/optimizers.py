"""The wgpu kernels for the optimizers ops."""

from __future__ import annotations

import math

from framework.backends.rows import Out, Results, Row
from framework.backends.wgpu.runtime.array import WgpuArray
from framework.backends.wgpu.runtime.rows import pointwise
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let squares = fenced(fenced(rho * load_square_avg(i)) + fenced(fenced(fenced(one_minus_rho * total)) * total));
        let delta = fenced(fenced(div<Real>(sqrt<Real>(load_acc_delta(i) + eps), sqrt<Real>(squares + eps))) * total);
        let difference = load_parameter(i) - fenced(lr * fenced(delta));
        let total_2 = fenced(rho * load_acc_delta(i)) + fenced(fenced(fenced(one_minus_rho * fenced(delta))) * fenced(delta));
        store_result_0_out(i, difference);
        store_result_1_out(i, squares);
        store_result_2_out(i, total_2);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let squares = fenced(fenced(rho * load_square_avg(i)) + fenced(fenced(fenced(one_minus_rho * fenced(slope))) * fenced(slope)));
        let delta = fenced(fenced(div<Real>(sqrt<Real>(load_acc_delta(i) + eps), sqrt<Real>(squares + eps))) * fenced(slope));
        let difference = load_parameter(i) - fenced(lr * fenced(delta));
        let total = fenced(rho * load_acc_delta(i)) + fenced(fenced(fenced(one_minus_rho * fenced(delta))) * fenced(delta));
        store_result_0_out(i, difference);
        store_result_1_out(i, squares);
        store_result_2_out(i, total);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let total_2 = load_square_sum(i) + fenced(total * total);
        let difference = load_parameter(i) - fenced(div<Real>(fenced(lr * total), fenced(sqrt<Real>(total_2) + eps)));
        store_result_0_out(i, difference);
        store_result_1_out(i, total_2);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = load_square_sum(i) + fenced(fenced(slope) * fenced(slope));
        let difference = load_parameter(i) - fenced(div<Real>(fenced(lr * fenced(slope)), fenced(sqrt<Real>(total) + eps)));
        store_result_0_out(i, difference);
        store_result_1_out(i, total);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let shrunk = fenced(load_parameter(i) * lr_weight_decay_term);
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * total));
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * total)) * total);
        let largest = maximum<Real>(load_max_exp_avg_sq(i), second);
        let moved = shrunk - fenced(div<Real>(fenced(scaled_lr_beta1 * first), fenced(fenced(sqrt<Real>(largest) * inverse_beta2_step) + eps)));
        store_result_0_out(i, moved);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
        store_result_3_out(i, largest);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let shrunk = fenced(load_parameter(i) * lr_weight_decay_term);
        let slope = fenced(load_gradient(i) * maximize_term);
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * fenced(slope)));
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * fenced(slope))) * fenced(slope));
        let largest = maximum<Real>(load_max_exp_avg_sq(i), second);
        let moved = shrunk - fenced(div<Real>(fenced(scaled_lr_beta1 * first), fenced(fenced(sqrt<Real>(largest) * inverse_beta2_step) + eps)));
        store_result_0_out(i, moved);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
        store_result_3_out(i, largest);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let shrunk = fenced(load_parameter(i) * lr_weight_decay_term);
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * total));
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * total)) * total);
        let moved = shrunk - fenced(div<Real>(fenced(scaled_lr_beta1 * first), fenced(fenced(sqrt<Real>(second) * inverse_beta2_step) + eps)));
        store_result_0_out(i, moved);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let shrunk = fenced(load_parameter(i) * lr_weight_decay_term);
        let slope = fenced(load_gradient(i) * maximize_term);
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * fenced(slope)));
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * fenced(slope))) * fenced(slope));
        let moved = shrunk - fenced(div<Real>(fenced(scaled_lr_beta1 * first), fenced(fenced(sqrt<Real>(second) * inverse_beta2_step) + eps)));
        store_result_0_out(i, moved);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * total));
        let difference = load_parameter(i) - fenced(rate * first);
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * total)) * total);
        store_result_0_out(i, difference);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * total));
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * total)) * total);
        let difference = load_parameter(i) - fenced(div<Real>(fenced(scaled_lr_beta1 * first), fenced(sqrt<Real>(second) + eps)));
        store_result_0_out(i, difference);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * fenced(slope)));
        let difference = load_parameter(i) - fenced(rate * first);
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * fenced(slope))) * fenced(slope));
        store_result_0_out(i, difference);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * fenced(slope)));
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * fenced(slope))) * fenced(slope));
        let difference = load_parameter(i) - fenced(div<Real>(fenced(scaled_lr_beta1 * first), fenced(sqrt<Real>(second) + eps)));
        store_result_0_out(i, difference);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let product = fenced(load_parameter(i) * one_minus_lr_weight_decay);
        let slope = fenced(load_gradient(i) * maximize_term);
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * fenced(slope)));
        let difference = product - fenced(rate * first);
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * fenced(slope))) * fenced(slope));
        store_result_0_out(i, difference);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let product = fenced(load_parameter(i) * one_minus_lr_weight_decay);
        let slope = fenced(load_gradient(i) * maximize_term);
        let first = fenced(fenced(beta1 * load_exp_avg(i)) + fenced(one_minus_beta1 * fenced(slope)));
        let second = fenced(beta2 * load_exp_avg_sq(i)) + fenced(fenced(fenced(one_minus_beta2 * fenced(slope))) * fenced(slope));
        let difference = product - fenced(div<Real>(fenced(scaled_lr_beta1 * first), fenced(sqrt<Real>(second) + eps)));
        store_result_0_out(i, difference);
        store_result_1_out(i, first);
        store_result_2_out(i, second);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let product = fenced(one_minus_alpha * total);
        let mean_square = fenced(fenced(alpha * load_square_avg(i)) + fenced(fenced(product) * total));
        let total_2 = fenced(fenced(alpha * load_grad_avg(i)) + product);
        let spread = mean_square - fenced(total_2 * total_2);
        let change = fenced(div<Real>(total, fenced(sqrt<Real>(spread) + eps)));
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + change);
        let difference = load_parameter(i) - fenced(lr * velocity);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
        store_result_2_out(i, velocity);
        store_result_3_out(i, total_2);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let product = fenced(one_minus_alpha * fenced(slope));
        let mean_square = fenced(fenced(alpha * load_square_avg(i)) + fenced(fenced(product) * fenced(slope)));
        let total = fenced(fenced(alpha * load_grad_avg(i)) + product);
        let spread = mean_square - fenced(total * total);
        let change = fenced(div<Real>(slope, fenced(sqrt<Real>(spread) + eps)));
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + change);
        let difference = load_parameter(i) - fenced(lr * velocity);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
        store_result_2_out(i, velocity);
        store_result_3_out(i, total);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let mean_square = fenced(alpha * load_square_avg(i)) + fenced(fenced(fenced(one_minus_alpha * total)) * total);
        let change = fenced(div<Real>(total, fenced(sqrt<Real>(mean_square) + eps)));
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + change);
        let difference = load_parameter(i) - fenced(lr * velocity);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
        store_result_2_out(i, velocity);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let mean_square = fenced(alpha * load_square_avg(i)) + fenced(fenced(fenced(one_minus_alpha * fenced(slope))) * fenced(slope));
        let change = fenced(div<Real>(slope, fenced(sqrt<Real>(mean_square) + eps)));
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + change);
        let difference = load_parameter(i) - fenced(lr * velocity);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
        store_result_2_out(i, velocity);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let product = fenced(one_minus_alpha * total);
        let mean_square = fenced(fenced(alpha * load_square_avg(i)) + fenced(fenced(product) * total));
        let total_2 = fenced(fenced(alpha * load_grad_avg(i)) + product);
        let spread = mean_square - fenced(total_2 * total_2);
        let change = fenced(div<Real>(total, fenced(sqrt<Real>(spread) + eps)));
        let difference = load_parameter(i) - fenced(lr * change);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
        store_result_2_out(i, total_2);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let product = fenced(one_minus_alpha * fenced(slope));
        let mean_square = fenced(fenced(alpha * load_square_avg(i)) + fenced(fenced(product) * fenced(slope)));
        let total = fenced(fenced(alpha * load_grad_avg(i)) + product);
        let spread = mean_square - fenced(total * total);
        let change = fenced(div<Real>(slope, fenced(sqrt<Real>(spread) + eps)));
        let difference = load_parameter(i) - fenced(lr * change);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
        store_result_2_out(i, total);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let mean_square = fenced(alpha * load_square_avg(i)) + fenced(fenced(fenced(one_minus_alpha * total)) * total);
        let change = fenced(div<Real>(total, fenced(sqrt<Real>(mean_square) + eps)));
        let difference = load_parameter(i) - fenced(lr * change);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let mean_square = fenced(alpha * load_square_avg(i)) + fenced(fenced(fenced(one_minus_alpha * fenced(slope))) * fenced(slope));
        let change = fenced(div<Real>(slope, fenced(sqrt<Real>(mean_square) + eps)));
        let difference = load_parameter(i) - fenced(lr * change);
        store_result_0_out(i, difference);
        store_result_1_out(i, mean_square);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + fenced(one_minus_dampening * total));
        let difference = load_parameter(i) - fenced(lr * velocity);
        store_result_0_out(i, difference);
        store_result_1_out(i, velocity);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + fenced(one_minus_dampening * total));
        let difference = load_parameter(i) - fenced(lr * fenced(total + fenced(momentum * velocity)));
        store_result_0_out(i, difference);
        store_result_1_out(i, velocity);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + fenced(one_minus_dampening * fenced(slope)));
        let difference = load_parameter(i) - fenced(lr * velocity);
        store_result_0_out(i, difference);
        store_result_1_out(i, velocity);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let velocity = fenced(fenced(momentum * load_momentum_buffer(i)) + fenced(one_minus_dampening * fenced(slope)));
        let difference = load_parameter(i) - fenced(lr * fenced(slope + fenced(momentum * velocity)));
        store_result_0_out(i, difference);
        store_result_1_out(i, velocity);
    }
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
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        let total = fenced(slope + fenced(weight_decay * load_parameter(i)));
        store_result(i, load_parameter(i) - fenced(lr * total));
    }
    """


@pointwise
def _sgd_update__row_no_momentum_buffer_weight_decay_is_0(
    parameter: Row[float], gradient: Row[float], maximize_term: float, lr: float, result: Out[float]
) -> str:
    return """
    for (var i = team.member; i < team.length; i += params.team) {
        let slope = fenced(load_gradient(i) * maximize_term);
        store_result(i, load_parameter(i) - fenced(lr * fenced(slope)));
    }
    """


class OptimizersKernels(Backend[WgpuArray]):
    """The wgpu backend's share of the trait for these ops."""

    def _adadelta_update__forward(
        self,
        shape: Shape,
        parameter: WgpuArray,
        gradient: WgpuArray,
        square_avg: WgpuArray,
        acc_delta: WgpuArray,
        lr: float,
        rho: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> Results[WgpuArray]:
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
        parameter: WgpuArray,
        gradient: WgpuArray,
        square_sum: WgpuArray,
        lr: float,
        eps: float,
        weight_decay: float,
        maximize: bool,
    ) -> Results[WgpuArray]:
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
        parameter: WgpuArray,
        gradient: WgpuArray,
        exp_avg: WgpuArray,
        exp_avg_sq: WgpuArray,
        max_exp_avg_sq: WgpuArray | None,
        step: int,
        lr: float,
        beta1: float,
        beta2: float,
        eps: float,
        weight_decay: float,
        decoupled_weight_decay: bool,
        maximize: bool,
    ) -> Results[WgpuArray]:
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
        parameter: WgpuArray,
        gradient: WgpuArray,
        exp_avg: WgpuArray,
        exp_avg_sq: WgpuArray,
        step: int,
        lr: float,
        beta1: float,
        beta2: float,
        eps: float,
        weight_decay: float,
        decoupled_weight_decay: bool,
        maximize: bool,
    ) -> Results[WgpuArray]:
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
        parameter: WgpuArray,
        gradient: WgpuArray,
        square_avg: WgpuArray,
        momentum_buffer: WgpuArray | None,
        grad_avg: WgpuArray | None,
        lr: float,
        alpha: float,
        eps: float,
        weight_decay: float,
        momentum: float,
        maximize: bool,
    ) -> Results[WgpuArray]:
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
        parameter: WgpuArray,
        gradient: WgpuArray,
        momentum_buffer: WgpuArray | None,
        lr: float,
        momentum: float,
        dampening: float,
        weight_decay: float,
        nesterov: bool,
        maximize: bool,
    ) -> Results[WgpuArray]:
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
