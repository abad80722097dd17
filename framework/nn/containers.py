"""Modules that hold other modules, or parameters, by position or by key."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, Self, TypeVar, cast

from framework.api.tensor import Tensor
from framework.nn.module import Module
from framework.nn.parameter import Parameter, is_parameter

T = TypeVar("T")


class _Container(Module, Generic[T]):
    """Its items are its attributes, so `model[0]` has the name `0` in a state dict."""

    _item_type: type

    def _items(self) -> dict[str, Any]:
        kind, buffers = self._item_type, self._buffers
        return {k: v for k, v in vars(self).items() if isinstance(v, kind) and k not in buffers}

    def _admitted(self, item: T) -> Any:
        if not isinstance(item, self._item_type):
            got = f"the class {item.__name__}" if isinstance(item, type) else type(item).__name__
            raise TypeError(
                f"{type(self).__name__}: expected a {self._item_type.__name__}, got {got}"
            )
        return Parameter(item) if isinstance(item, Tensor) and not is_parameter(item) else item

    def _put(self, name: str, item: T) -> None:
        self._check_name(name, isinstance(vars(self).get(name), self._item_type))
        setattr(self, name, self._admitted(item))

    def __len__(self) -> int:
        return len(self._items())


class _List(_Container[T]):
    def __iter__(self) -> Iterator[T]:
        return iter(self._items().values())

    def _name(self, index: int) -> str:
        names = list(self._items())
        if not -len(names) <= operator.index(index) < len(names):
            raise IndexError(
                f"{type(self).__name__}: index {index} is out of range for {len(names)} items"
            )
        return names[index]

    def _refill(self, items: list[tuple[str, T]]) -> None:
        """Numbers follow the new order, while the names of a Sequential stay."""
        for name in self._items():
            delattr(self, name)
        for position, (name, item) in enumerate(items):
            self._put(str(position) if name.isdigit() else name, item)

    def __getitem__(self, index: int | slice) -> Any:
        if not isinstance(index, slice):
            return getattr(self, self._name(index))
        return self._part(dict(list(self._items().items())[index]))

    def _part(self, items: dict[str, T]) -> Module:
        raise NotImplementedError

    def __setitem__(self, index: int, item: T) -> None:
        self._put(self._name(index), item)

    def __delitem__(self, index: int | slice) -> None:
        items = list(self._items().items())
        del items[index]
        self._refill(items)

    def __iadd__(self, items: Iterable[T]) -> Self:
        return self.extend(items)

    def append(self, item: T) -> Self:
        return self.extend([item])

    def extend(self, items: Iterable[T]) -> Self:
        position = len(self)
        for item in [self._admitted(item) for item in items]:
            while str(position) in vars(self):  # a slice of a Sequential keeps its names
                position += 1
            self._put(str(position), item)
        return self

    def insert(self, index: int, item: T) -> Self:
        items = list(self._items().items())
        items.insert(index, ("0", self._admitted(item)))
        self._refill(items)
        return self

    def pop(self, index: int = -1) -> Any:
        item = self[index]
        del self[index]
        return item


class _Dict(_Container[T]):
    def __iter__(self) -> Iterator[str]:
        return iter(self._items())

    def __contains__(self, key: object) -> bool:
        return key in self._items()

    def __getitem__(self, key: str) -> Any:
        return self._items()[key]

    def __setitem__(self, key: str, item: T) -> None:
        self._put(key, item)

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def keys(self) -> Iterable[str]:
        return self._items().keys()

    def values(self) -> Iterable[T]:
        return self._items().values()

    def items(self) -> Iterable[tuple[str, T]]:
        return self._items().items()

    def update(self, items: Mapping[str, T] | Iterable[tuple[str, T]]) -> None:
        for key, item in dict(items).items():
            self._put(key, item)

    def pop(self, key: str) -> Any:
        item = self[key]
        delattr(self, key)
        return item


class Sequential(_List[Module]):
    """Calls each module on the result of the one before. One dict of modules gives them names."""

    _item_type = Module

    def __init__(self, *modules: Module | Mapping[str, Module]) -> None:
        if len(modules) == 1 and isinstance(modules[0], Mapping):
            for name, module in modules[0].items():
                self._put(name, module)
        else:
            self.extend(cast("Iterable[Module]", modules))

    def _part(self, items: dict[str, Module]) -> Module:
        return Sequential(items)

    def forward(self, x: Any) -> Any:
        for module in self:
            x = module(x)
        return x


class ModuleList(_List[Module]):
    """A list of modules."""

    _item_type = Module

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        self.extend(() if modules is None else modules)

    def _part(self, items: dict[str, Module]) -> Module:
        return ModuleList(items.values())


class ParameterList(_List[Tensor]):
    """A list of parameters. It makes one of any other tensor that it is given."""

    _item_type = Tensor

    def __init__(self, values: Iterable[Tensor] | None = None) -> None:
        self.extend(() if values is None else values)

    def _part(self, items: dict[str, Tensor]) -> Module:
        return ParameterList(items.values())

    def extra_repr(self) -> str:
        return ", ".join(str(parameter.shape) for parameter in self)


class ModuleDict(_Dict[Module]):
    """Modules by key, in the order in which they were added."""

    _item_type = Module

    def __init__(
        self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None
    ) -> None:
        self.update(() if modules is None else modules)


class ParameterDict(_Dict[Tensor]):
    """Parameters by key. It makes one of any other tensor that it is given."""

    _item_type = Tensor

    def __init__(
        self, parameters: Mapping[str, Tensor] | Iterable[tuple[str, Tensor]] | None = None
    ) -> None:
        self.update(() if parameters is None else parameters)

    def extra_repr(self) -> str:
        return ", ".join(f"{key}={parameter.shape}" for key, parameter in self.items())
