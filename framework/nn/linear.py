"""Fully connected layers."""

from __future__ import annotations

import math

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.nn.module import Module
from framework.nn.parameter import Parameter


class Linear(Module):
    """`x @ weight.T + bias` over the last axis."""

    def __init__(self, in_features: int, out_features: int, bias: bool = True) -> None:
        self.in_features = in_features
        self.out_features = out_features
        bound = 1 / math.sqrt(in_features)
        self.weight = Parameter((2 * F.rand(out_features, in_features) - 1) * bound)
        self.bias = Parameter((2 * F.rand(out_features) - 1) * bound) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)
