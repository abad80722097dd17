"""A deep-learning library whose ops are generated from specs.

>>> import framework as fw
>>> x = fw.tensor([1.0, 2.0]).require_grad()
>>> (x * x).sum().backward()[x].tolist()
[2.0, 4.0]
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

# Tensor binds the ops as methods, so it is the one that starts their import.
from framework.api.tensor import Tensor

# isort: split
from framework.api.functional import *
from framework.api.interop import from_dlpack, tensor
from framework.api.kinds import Bool, Float, Int
from framework.autodiff.backend import Autodiff
from framework.autodiff.gradients import Gradients
from framework.autodiff.levels import no_grad
from framework.autodiff.transforms import grad
from framework.trait.backend import Backend
from framework.trait.registry import available_backends, get_backend, set_default_backend
from framework.trait.seeding import manual_seed

if TYPE_CHECKING:
    from framework import testing

__all__ = [
    "Autodiff",
    "Backend",
    "Bool",
    "Float",
    "Gradients",
    "Int",
    "Tensor",
    "abs",
    "acos",
    "acosh",
    "add",
    "all",
    "amax",
    "amin",
    "any",
    "arange",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "available_backends",
    "bitwise_and",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cast",
    "cat",
    "ceil",
    "celu",
    "chunk",
    "clamp",
    "copysign",
    "cos",
    "cosh",
    "count_nonzero",
    "deg2rad",
    "diag",
    "diagonal",
    "div",
    "elu",
    "eq",
    "erf",
    "erfc",
    "exp",
    "exp2",
    "expand",
    "expm1",
    "eye",
    "flatten",
    "flip",
    "floor",
    "floor_divide",
    "fmod",
    "frac",
    "from_dlpack",
    "full",
    "full_like",
    "ge",
    "gelu",
    "get_backend",
    "grad",
    "gt",
    "hardshrink",
    "hardsigmoid",
    "hardswish",
    "hardtanh",
    "hypot",
    "isclose",
    "isfinite",
    "isinf",
    "isnan",
    "le",
    "leaky_relu",
    "lerp",
    "linspace",
    "log",
    "log10",
    "log1p",
    "log2",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logit",
    "logsigmoid",
    "logsumexp",
    "lt",
    "manual_seed",
    "masked_fill",
    "matmul",
    "maximum",
    "mean",
    "meshgrid",
    "minimum",
    "mish",
    "movedim",
    "mul",
    "nan_to_num",
    "narrow",
    "ne",
    "neg",
    "no_grad",
    "ones",
    "ones_like",
    "pad",
    "permute",
    "pow",
    "prod",
    "rad2deg",
    "rand",
    "randint",
    "randn",
    "reciprocal",
    "relu",
    "relu6",
    "remainder",
    "repeat",
    "reshape",
    "roll",
    "round",
    "rsqrt",
    "selu",
    "set_default_backend",
    "sigmoid",
    "sign",
    "silu",
    "sin",
    "sinc",
    "sinh",
    "softplus",
    "softshrink",
    "softsign",
    "split",
    "sqrt",
    "square",
    "squeeze",
    "stack",
    "sub",
    "sum",
    "tan",
    "tanh",
    "tanhshrink",
    "tensor",
    "testing",
    "threshold",
    "transpose",
    "tril",
    "triu",
    "trunc",
    "unbind",
    "unflatten",
    "unsqueeze",
    "where",
    "xlogy",
    "zeros",
    "zeros_like",
]

if not TYPE_CHECKING:  # or a type checker would accept any name as an attribute

    def __getattr__(name: str) -> Any:
        if name == "testing":
            return importlib.import_module(f"framework.{name}")
        raise AttributeError(f"module 'framework' has no attribute {name!r}")
