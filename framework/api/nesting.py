"""Tensors inside tuples, lists and dicts."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Iterator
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


def with_tensors(value: T, tensors: Iterable[Any]) -> T:
    """`value` with these in place of its own."""
    remaining = iter(tensors)
    return map_tensors(lambda _: next(remaining), value)


def entries_for(what: str, entries: Any, value: object, spreads: bool = True) -> list[Any]:
    """An entry for each tensor of `value`, from some that are nested as it is.

    With `spreads`, one entry may stand for all that is inside a container.
    """
    if not isinstance(entries, tuple | list | dict) and (spreads or isinstance(value, Tensor)):
        return [entries for _ in tensors_in(value)]
    if isinstance(entries, dict) and isinstance(value, dict) and entries.keys() == value.keys():
        pairs = [(entries[key], value[key]) for key in value]
    elif isinstance(entries, tuple | list) and isinstance(value, tuple | list):
        if len(entries) != len(value):
            raise ValueError(f"{what} has {len(entries)} entries, for {len(value)} values")
        pairs = list(zip(entries, value, strict=True))
    elif not isinstance(value, Tensor | tuple | list | dict):
        return []
    else:
        raise ValueError(f"{what} has {_form(entries)} in the place of {_form(value)}")
    return [entry for pair in pairs for entry in entries_for(what, *pair, spreads)]


def _form(value: object) -> str:
    return f"a dict of {list(value)}" if isinstance(value, dict) else f"a {type(value).__name__}"
