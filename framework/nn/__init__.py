"""Layers and the Module that holds their parameters."""

from framework.nn.containers import Sequential
from framework.nn.linear import Linear
from framework.nn.module import Module
from framework.nn.parameter import Parameter, assign, is_parameter, set_requires_grad

__all__ = [
    "Linear",
    "Module",
    "Parameter",
    "Sequential",
    "assign",
    "is_parameter",
    "set_requires_grad",
]
