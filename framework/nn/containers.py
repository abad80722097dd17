"""Modules that only hold other modules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from framework.nn.module import Module


class Sequential(Module):
    """Calls each module on the result of the one before."""

    def __init__(self, *modules: Module) -> None:
        for index, module in enumerate(modules):
            self.add_module(str(index), module)

    def __iter__(self) -> Iterator[Module]:
        return (module for _, module in self._own_children())

    def __len__(self) -> int:
        return len(list(self._own_children()))

    def __getitem__(self, index: int) -> Any:
        return self._own_children()[index][1]

    def forward(self, x: Any) -> Any:
        for module in self:
            x = module(x)
        return x
