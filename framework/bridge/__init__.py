"""Our ops inside PyTorch. docs/to-torch.md describes it. Only this file may load without torch."""

from __future__ import annotations

import importlib.util
import inspect
import threading
from collections.abc import Callable
from typing import Any

_lock = threading.Lock()


def to_torch(op: Callable[..., Any]) -> Callable[..., Any]:
    """An op as a function over PyTorch's tensors, which PyTorch can differentiate and compile.

    CPU tensors run the numba kernels, and CUDA tensors the cuda ones.

    Args:
        op: A built-in op, such as `fw.gelu`, or one from a package.
    """
    _attach(op)
    bridged: Callable[..., Any] = op.in_torch  # type: ignore[attr-defined]
    return bridged


def _attach(op: Any) -> None:
    if not inspect.isfunction(op):
        raise TypeError(f"to_torch: expected an op's function, such as fw.gelu, got {op!r}")
    with _lock:
        # `functools.wraps` copies the attribute to other functions.
        if getattr(vars(op).get("in_torch"), "__wrapped__", None) is op:
            return
        if importlib.util.find_spec("torch") is None:
            raise ImportError("to_torch needs PyTorch. Run `pip install torch`.")
        vars(op)["in_torch"] = importlib.import_module("framework.bridge.wrapper").TorchOp(op)


# As `torch.compiler.assume_constant_result` does: compiled code may then call `to_torch` itself.
vars(_attach)["_dynamo_marked_constant"] = True
