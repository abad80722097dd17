"""Optimizers, gradient clipping and learning-rate schedules."""

from framework.optim import lr_scheduler
from framework.optim.algorithms import SGD, Adagrad, Adam, AdamW, RMSprop
from framework.optim.clipping import clip_grad_norm, clip_grad_value, grad_norm
from framework.optim.optimizer import Optimizer
from framework.optim.scaling import LossScaler

__all__ = [
    "SGD",
    "Adagrad",
    "Adam",
    "AdamW",
    "LossScaler",
    "Optimizer",
    "RMSprop",
    "clip_grad_norm",
    "clip_grad_value",
    "grad_norm",
    "lr_scheduler",
]
