"""Ops that live in a package of their own, and how a backend comes by their methods.

A package has a folder for each layer: `trait`, `rules` and `backends/<name>`, with a module for each
category. Its methods never join a backend's own, so two packages may use one name. They are on a view,
which shares the backend's state.
"""

from __future__ import annotations

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

# What generated code may import and call. A release runs the code of every version up to its own.
INTERFACE = 1
_SUFFIXES = {"trait": "Ops", "rules": "Rules", "backends": "Kernels"}


def check_interface(package: str, version: int) -> None:
    if version > INTERFACE:
        raise ImportError(
            f"{package} was generated for version {version} of the kernel interface, and this "
            f"opgen has {INTERFACE}. Install a later opgen."
        )


def kernel_of(backend: Any, op: str, ending: str = "") -> Any:
    """A backend's method for an op such as "exp" or "myops.scan", or None if it has none."""
    if "." in op:
        package, op = op.split(".")
        backend = backend.ops_of(package)
        if op + ending not in backend.package_methods:  # the catalogue may have the name too
            return None
    return getattr(backend, op + ending, None)


def function_of(op: str) -> Any:
    """The API function of an op that is named so."""
    package, _, name = op.rpartition(".")
    return getattr(importlib.import_module(package or "framework.api.functional"), name)


def shown_name(op: str) -> str:
    return op.rpartition(".")[2].lstrip("_")


def _categories(package: str, layer: str) -> Iterator[type]:
    """The class that each module of a layer's folder has."""
    name, suffix = f"{package}.{layer}", _SUFFIXES[layer.partition(".")[0]]
    try:
        folder = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        return
    for found in pkgutil.iter_modules(folder.__path__, f"{name}."):
        for value in vars(importlib.import_module(found.name)).values():
            is_own = isinstance(value, type) and value.__module__ == found.name
            if is_own and value.__name__.endswith(suffix):
                yield value


@functools.cache
def _view_class(package: str, layer: str, kind: type) -> Any:
    parts = (*(_categories(package, layer) if layer else ()), *_categories(package, "trait"))
    whole: Any = type(kind.__name__, (*parts, kind), {})
    lacking = {op: _lacking(f"{package}.{op}") for op in whole.__abstractmethods__}
    names = [name for part in parts for name, x in vars(part).items() if inspect.isfunction(x)]
    return type(kind.__name__, (whole,), {**lacking, "package_methods": dict.fromkeys(names)})


def _lacking(op: str) -> Callable[..., NoReturn]:
    def refuse(self: Any, *arguments: Any, **named: Any) -> NoReturn:
        raise NotImplementedError(f"{op} has no kernel on the {self.name} backend")

    return refuse


def view_of(backend: Any, package: str, layer: str) -> Any:
    """The backend with the methods of one of a package's layers too."""
    kind: type = type(backend)
    view = object.__new__(_view_class(package, layer, kind))
    view.__dict__ = vars(backend)
    return view
