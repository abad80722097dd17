"""Which processor lowers each operator, at each opset."""

from __future__ import annotations

import functools
import importlib
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

Processor = Callable[..., Any]
P = TypeVar("P", bound=Processor)
_Table = dict[tuple[str, str], dict[int, Processor]]

_PACKAGES = ("framework.onnx.ops", "framework.onnx.processors")
_built_in: _Table = {}
_added: _Table = {}


def canonical(domain: str) -> str:
    """The standard domain has two names."""
    return "" if domain == "ai.onnx" else domain


def processor(*operators: str, since: int = 1, domain: str = "") -> Callable[[P], P]:
    """Register a function `(node, *inputs)` that lowers these operators.

    It serves from opset `since` until that of the operator's next processor. Yours comes before a
    built-in one, and replaces one that you registered earlier for the same opset.
    """
    if not operators or not all(isinstance(operator, str) for operator in operators):
        raise TypeError('processor: name the operator, as in @processor("Relu")')

    def register(function: P) -> P:
        ours = function.__module__.startswith(_PACKAGES)
        for operator in operators:
            versions = (_built_in if ours else _added).setdefault((canonical(domain), operator), {})
            if ours and since in versions:
                raise ValueError(
                    f"{operator} has two processors from opset {since}: in "
                    f"{versions[since].__module__} and in {function.__module__}"
                )
            versions[since] = function
        return function

    return register


@functools.cache
def _import_built_in() -> None:
    for package in _PACKAGES:
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
            importlib.import_module(f"{package}.{module.name}")


def find(domain: str, operator: str, opset: int) -> Processor | None:
    _import_built_in()
    for table in (_added, _built_in):
        versions = table.get((domain, operator), {})
        if serving := [since for since in versions if since <= opset]:
            return versions[max(serving)]
    return None


def is_added(domain: str, operator: str) -> bool:
    """Whether a user has a processor for it, which no shortcut may then pass over."""
    return (domain, operator) in _added
