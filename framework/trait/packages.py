"""How a backend comes by the methods of the catalogue's ops, and of a package's.

Each has a folder for each layer: `trait`, `rules` and `backends/<name>`, with a module for each
category. A package's methods never join a backend's own, so two packages may use one name. They are on
a view, which shares the backend's state.
"""

from __future__ import annotations

import abc
import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

# What generated code may import and call. A release runs the code of every version up to its own.
INTERFACE = 1
CATALOGUE = "framework"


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


def shown_name(op: str) -> str:
    return op.rpartition(".")[2].lstrip("_")


def _categories(folder: str, suffix: str) -> Iterator[type]:
    """The class of each module that has one named after it, as `ShapeOps` is in `shape.py`."""
    try:
        places = importlib.import_module(folder).__path__
    except ModuleNotFoundError as error:
        if not f"{folder}.".startswith(f"{error.name}."):
            raise
        return
    for _, name, is_folder in pkgutil.iter_modules(places):
        if name.isidentifier() and not is_folder:
            module = importlib.import_module(f"{folder}.{name}")
            if found := vars(module).get(name.title().replace("_", "") + suffix):
                yield found


def _implementations(kind: type, package: str) -> Iterator[type]:
    """The rules of a backend that says where they are; else the kernels in its own folder's name."""
    if rules := getattr(kind, "catalogue_rules", None):
        return _categories(rules if package == CATALOGUE else f"{package}.rules", "Rules")
    for each in kind.__mro__:
        match each.__module__.split("."):
            case ["framework", "backends", name, "backend"]:
                return _categories(f"{package}.backends.{name}", "Kernels")
    return iter(())


@functools.cache
def with_ops(kind: type, package: str) -> Any:
    """A class of backend, joined to the categories of a package or of the catalogue."""
    if package == CATALOGUE and hasattr(kind, "package_methods"):
        return kind
    parts = (*_implementations(kind, package), *_categories(f"{package}.trait", "Ops"))
    names = dict.fromkeys(
        n for part in parts for n, x in vars(part).items() if inspect.isfunction(x)
    )
    # The class may override the catalogue's methods, and a package's hide any of the same name.
    bases, prefix = (
        ((kind, *parts), "") if package == CATALOGUE else ((*parts, kind), f"{package}.")
    )
    whole: Any = type(kind.__name__, bases, {"package_methods": names, "__doc__": kind.__doc__})
    for op in whole.__abstractmethods__ & names.keys():
        setattr(whole, op, _lacking(prefix + op))
    return abc.update_abstractmethods(whole)


def _lacking(op: str) -> Callable[..., NoReturn]:
    def refuse(self: Any, *arguments: Any, **named: Any) -> NoReturn:
        raise NotImplementedError(f"{op} has no kernel on the {self.name} backend")

    return refuse


def view_of(backend: Any, package: str) -> Any:
    """The backend with the methods of a package's ops too."""
    kind: type = type(backend)
    view = object.__new__(with_ops(kind, package))
    view.__dict__ = vars(backend)
    return view
