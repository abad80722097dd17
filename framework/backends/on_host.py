"""Running an op that a backend has no kernel for, by way of the numpy backend."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from framework.trait.backend import Backend
from framework.trait.packages import kernel_of
from framework.trait.registry import get_backend


def on_host(backend: Backend[Any], op: str, tensors: Collection[str], /, **arguments: Any) -> Any:
    """Copy the arguments named in `tensors` to the host, run the op there, and copy back."""
    for name in tensors:
        arguments[name] = _convert(backend.to_host, arguments[name])
    return _convert(backend.from_host, kernel_of(get_backend("numpy"), op)(**arguments))


def _convert(move: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(move(item) for item in value)
    return None if value is None else move(value)
