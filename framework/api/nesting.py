"""Tensors inside tuples, lists and dicts."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from framework.api.tensor import Tensor

T = TypeVar("T")


def tensors_in(value: object) -> Iterator[Tensor[Any]]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, tuple | list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from tensors_in(item)


def map_tensors(function: Callable[[Tensor[Any]], Any], value: T) -> T:
    """New containers of the same types, with `function` applied in the order of `tensors_in`."""
    mapped: Any = value
    if isinstance(value, Tensor):
        mapped = function(value)
    elif isinstance(value, tuple):
        items = [map_tensors(function, item) for item in value]
        mapped = getattr(value, "_make", type(value))(items)
    elif isinstance(value, list | dict):
        mapped = copy.copy(value)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            mapped[key] = map_tensors(function, item)
    result: T = mapped
    return result
