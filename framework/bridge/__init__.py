"""Our ops inside PyTorch. docs/to-torch.md describes it. Only this file may load without torch."""

from __future__ import annotations

import importlib.util
import inspect
from collections.abc import Callable
from typing import Any


def to_torch(op: Callable[..., Any]) -> Callable[..., Any]:
    """An op as a function over PyTorch's tensors, which PyTorch can differentiate and compile.

    CPU tensors run the numba kernels, and CUDA tensors the cuda ones.

    Args:
        op: Of the catalogue, such as `fw.gelu`, or of an op package.
    """
    if not inspect.isfunction(op):
        raise TypeError(f"to_torch: expected an op's function, such as fw.gelu, got {op!r}")
    if importlib.util.find_spec("torch") is None:
        raise ImportError("to_torch needs PyTorch. Run `pip install torch`.")
    from framework.bridge.wrapper import wrapped

    return wrapped(op)
