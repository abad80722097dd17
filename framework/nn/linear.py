"""Fully connected layers."""

from __future__ import annotations

import math

from framework.api import check
from framework.api import functional as F
from framework.api.autocasting import autocast
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.nn import arguments, init
from framework.nn.arguments import blank
from framework.nn.module import Module
from framework.trait.dtypes import DTypeLike, promoted, working_dtype
from framework.trait.registry import BackendLike


class Linear(Module):
    """`x @ weight.T + bias` over the last axis."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        *,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        self.in_features = arguments.size(self, "in_features", in_features, 0)
        self.out_features = arguments.size(self, "out_features", out_features, 0)
        self.weight = blank(self, (out_features, in_features), dtype, backend)
        self.bias = blank(self, (out_features,), dtype, backend) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init.fan_in_uniform_(self.weight, self.bias)

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)


class Bilinear(Module):
    """`x1 @ weight[k] @ x2 + bias[k]` for each output `k`, over the last axes."""

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        bias: bool = True,
        *,
        dtype: DTypeLike | None = None,
        backend: BackendLike | None = None,
    ) -> None:
        self.in1_features = arguments.size(self, "in1_features", in1_features)
        self.in2_features = arguments.size(self, "in2_features", in2_features)
        self.out_features = arguments.size(self, "out_features", out_features)
        self.weight = blank(self, (out_features, in1_features, in2_features), dtype, backend)
        self.bias = blank(self, (out_features,), dtype, backend) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        bound = 1 / math.sqrt(self.in1_features)
        for parameter in self.parameters():
            init.uniform_(parameter, -bound, bound)

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        for x in (x1, x2):
            check.kind("Bilinear", x, Float)
        features, leading = (self.in1_features, self.in2_features), x1.shape[:-1]
        if (x1.shape, x2.shape) != tuple((*leading, count) for count in features):
            raise ValueError(
                f"Bilinear: expected {features} features, got shapes {x1.shape} and {x2.shape}"
            )
        # In float16 a product of two inputs may overflow, though the result fits.
        dtype = promoted(x1.dtype, x2.dtype, self.weight.dtype)
        products = (x1.cast(working_dtype(dtype)).unsqueeze(-1) * x2.unsqueeze(-2)).flatten(-2)
        with autocast(None):
            return F.linear(products, self.weight.flatten(1), self.bias).cast(dtype)
