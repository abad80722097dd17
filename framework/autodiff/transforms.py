"""`fw.grad`: from a function to its derivative."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, overload

from framework.api import check
from framework.api.interop import tensor
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.backend import Level
from framework.autodiff.gradients import Gradients
from framework.autodiff.levels import fresh_level

Function = Callable[..., Tensor[Float]]


@overload
def grad(function: Function, argnums: int = 0) -> Function: ...
@overload
def grad(
    function: Function, argnums: tuple[int, ...]
) -> Callable[..., tuple[Tensor[Float], ...]]: ...
def grad(function: Function, argnums: int | tuple[int, ...] = 0) -> Callable[..., Any]:
    """The gradient of a function that returns one number, as a function of the same arguments.

    It nests to any order, and its result is tracked wherever its arguments are.

    Args:
        argnums: The position of the argument to differentiate by; several give a tuple.
    """
    if not callable(function):
        raise TypeError(
            f"grad: expected a function, got {type(function).__name__}; for the gradients of a "
            "tensor, call its .backward()"
        )
    positions = (argnums,) if isinstance(argnums, int) else argnums

    def gradient(*args: Any, **kwargs: Any) -> Any:
        level = Level(fresh_level())
        arguments = list(args)
        for position in dict.fromkeys(positions):
            if not 0 <= position < len(args):
                raise TypeError(f"grad: argnums has {position}, but got {len(args)} arguments")
            x = args[position]
            x = tensor(x, Float) if isinstance(x, int | float) else x
            check.kind("grad", x, Float)
            arguments[position] = level.over(x.backend.base).leaf(x)
        try:
            out = function(*arguments, **kwargs)
        finally:
            level.close()
        check.kind("grad", out, Float)
        if out.numel() != 1:
            raise ValueError(f"grad: the function returned shape {out.shape}; sum it to one number")
        recorder = out.backend.recorder
        depends = recorder is not None and recorder.level == level.number
        gradients = out.backward() if depends else Gradients({})
        found = tuple(gradients[arguments[position]] for position in positions)
        return found[0] if isinstance(argnums, int) else found

    return gradient
