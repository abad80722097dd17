"""A call of an op, or of one of its derivatives, as a function from a list of tensors to another."""

from __future__ import annotations

import enum
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from framework.api import check
from framework.api.kinds import Bool, Float, Int
from framework.api.tensor import Tensor
from framework.autodiff.mapping import vmap

Flags = tuple[bool, ...]

_KIND_NAMES = {Float: "float32", Int: "int64", Bool: "bool", float: "float32", int: "int64"}
_ATOMS = {int, float, bool, str, type(None)}


class Slot(enum.Enum):
    """What stands in the arguments for a value that is passed apart from them."""

    TENSOR = "tensor"
    SIZE = "size"  # an int that the compiler keeps symbolic


_TENSOR, _SIZE = Slot.TENSOR, Slot.SIZE


class Derivative(NamedTuple):
    """It takes a function's inputs and a gradient for each `used` result, and gives the `wanted` inputs'."""

    wanted: Flags
    used: tuple[int, ...]


class Call(NamedTuple):
    op: Callable[..., Any]
    args: Sequence[Any]
    kwargs: dict[str, Any]
    sizes: Sequence[Any] = ()
    # What a random op draws from. With `Slot.TENSOR`, that is in an extra first input.
    seed: int | Slot | None = None
    # For each `vmap` round the op, from the innermost: which tensors have its axis in front.
    maps: tuple[Flags, ...] = ()
    derivatives: tuple[Derivative, ...] = ()

    @property
    def name(self) -> str:
        return self.op.__name__

    @property
    def input_count(self) -> int | None:
        """How many of a derivative's tensors are the op's own, and not gradients."""
        return len(self.derivatives[0].wanted) if self.derivatives else None

    def derived(self, wanted: Flags, used: tuple[int, ...]) -> Call:
        return Call(*self[:-1], (*self.derivatives, Derivative(wanted, used)))

    def invoke(self, tensors: Sequence[Any]) -> Any:
        """The op's own result, for our tensors."""
        if self.maps:
            inner = self._replace(maps=self.maps[:-1])
            axes = tuple([0 if is_mapped else None for is_mapped in self.maps[-1]])
            return vmap(lambda *items: inner.invoke(items), axes)(*tensors)
        given = iter(tensors[1:] if self.seed is _TENSOR else tensors), iter(self.sizes)
        args = _filled(self.args, *given)
        if not self.kwargs:
            return self.op(*args)
        values = _filled(self.kwargs.values(), *given)
        return self.op(*args, **dict(zip(self.kwargs, values, strict=True)))

    def text(self) -> str:
        """All but the op and the sizes, for a graph to hold."""

        def encoded(value: object) -> object:
            if isinstance(value, Slot):
                return {"slot": value.value}
            raise TypeError(f"{self.name}: cannot take a {check.type_name(value)} as an argument")

        parts = self.args, [*self.kwargs.items()], self.seed, self.maps, self.derivatives
        return json.dumps(parts, default=encoded)


def parsed(op: Callable[..., Any], text: str, sizes: Sequence[Any]) -> Call:
    args, kwargs, seed, maps, derivatives = json.loads(text, object_hook=_decoded)
    chain = tuple([Derivative(tuple(wanted), tuple(used)) for wanted, used in derivatives])
    return Call(op, args, dict(kwargs), sizes, seed, tuple(map(tuple, maps)), chain)


def _decoded(entry: dict[str, Any]) -> object:
    return Slot(entry["slot"]) if "slot" in entry else entry


def _filled(values: Any, tensors: Iterator[Any], sizes: Iterator[int]) -> list[Any]:
    found = []
    for value in values:
        if value is _TENSOR:
            value = next(tensors)
        elif value is _SIZE:
            value = next(sizes)
        elif type(value) is list:
            value = tuple(_filled(value, tensors, sizes))
        found.append(value)
    return found


class Arguments:
    """What a user passed, as a call and its tensors."""

    __slots__ = ("_op", "_sizes", "call", "tensors")

    def __init__(self, op: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> None:
        self._op = op
        self._sizes: list[Any] = []
        self.tensors: list[Any] = []
        slotted = self._slotted(args)
        if kwargs:
            kwargs = dict(zip(kwargs, self._slotted(kwargs.values()), strict=True))
        self.call = Call(op, slotted, kwargs, self._sizes)

    def _slotted(self, values: Any) -> list[Any]:
        found = []
        for value in values:
            if isinstance(value, torch.Tensor):
                self.tensors.append(value)
                value = _TENSOR
            elif type(value) not in _ATOMS:
                value = self._plain(value)
            found.append(value)
        return found

    def _plain(self, value: Any) -> Any:
        """The form that `Call.text` can hold. What has none is left for the op to refuse."""
        if isinstance(value, tuple | list | range):
            return self._slotted(value)
        if isinstance(value, torch.SymInt):
            self._sizes.append(value)
            return _SIZE
        if isinstance(value, torch.SymFloat | torch.SymBool):
            return float(value) if isinstance(value, torch.SymFloat) else bool(value)
        if isinstance(value, torch.dtype):
            return str(value).removeprefix("torch.")
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, type) and (value in _KIND_NAMES or value is bool):
            return _KIND_NAMES.get(value, "bool")
        if isinstance(value, np.dtype) or isinstance(value, type) and issubclass(value, np.generic):
            return np.dtype(value).name
        if isinstance(value, Tensor | np.ndarray):
            raise TypeError(
                f"{self._op.__name__}: expected a torch.Tensor, got "
                f"{type(value).__module__.partition('.')[0]}.{type(value).__name__}; convert it with torch.from_dlpack(x)"
            )
        return value
