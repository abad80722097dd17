"""What an op's API function knows of `vmap`, which it cannot import."""

from __future__ import annotations

import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class Mapping(Protocol):
    """One call of `vmap`."""

    level: int

    def draw(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        """A random op's result, as its `randomness` says."""

    def by_items(self, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        """A function's result, from a call for each item of the batch."""


innermost: ContextVar[Mapping | None] = ContextVar("innermost_vmap", default=None)


class BatchedValuesError(RuntimeError):
    """A tensor's values were asked for under `vmap`, where each item has others."""


def draws(function: Function) -> Function:
    """For an op whose kernel draws random numbers."""

    @functools.wraps(function)
    def run(*args: Any, **kwargs: Any) -> Any:
        mapping = innermost.get()
        return function(*args, **kwargs) if mapping is None else mapping.draw(run, args, kwargs)

    return cast(Function, run)
