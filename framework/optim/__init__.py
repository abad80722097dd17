"""Optimizers, gradient clipping and learning-rate schedules."""

from framework.optim import lr_scheduler
from framework.optim.algorithms import SGD, Adadelta, Adagrad, Adam, AdamW, Muon, RAdam, RMSprop
from framework.optim.clipping import clip_grad_norm, clip_grad_value, grad_norm
from framework.optim.lbfgs import LBFGS
from framework.optim.optimizer import Optimizer
from framework.optim.scaling import LossScaler

__all__ = [
    "LBFGS",
    "SGD",
    "Adadelta",
    "Adagrad",
    "Adam",
    "AdamW",
    "LossScaler",
    "Muon",
    "Optimizer",
    "RAdam",
    "RMSprop",
    "clip_grad_norm",
    "clip_grad_value",
    "grad_norm",
    "lr_scheduler",
]
