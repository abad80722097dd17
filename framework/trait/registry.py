"""Backends by name. Each is imported when it is first asked for."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from framework.trait.backend import Backend

BackendLike: TypeAlias = Backend[Any] | str

_BACKENDS_FOLDER = Path(__file__).parents[1] / "backends"
# Backends of higher layers add themselves here. Each wraps the one named after the colon.
wrappers: dict[str, Callable[[str], Backend[Any]]] = {}
_loaded: dict[str, Backend[Any]] = {}
_default: Backend[Any] | None = None


class BackendUnavailableError(ImportError):
    """A backend exists, but cannot run on this machine."""


class UnknownBackendError(ValueError):
    """A name stands for no backend, or for no device of one."""


def backend_names() -> list[str]:
    """Every backend in the tree, whether or not it can run here."""
    return sorted(path.parent.name for path in _BACKENDS_FOLDER.glob("*/backend.py"))


def _check_runs(name: str) -> None:
    """Raise if a backend cannot run here, without importing its libraries to find out.

    Its package may list them in `NEEDS`, and may have a `check_device()` that raises.
    """
    if name not in backend_names():
        raise UnknownBackendError(
            f"there is no backend {name!r}; choose from {', '.join(backend_names())}"
        )
    package = importlib.import_module(f"framework.backends.{name}")
    needs: dict[str, str] = getattr(package, "NEEDS", {})
    if missing := [needs[module] for module in needs if importlib.util.find_spec(module) is None]:
        raise _not_installed(name, " ".join(missing))
    if hasattr(package, "check_device"):
        package.check_device()


def _not_installed(name: str, packages: str) -> BackendUnavailableError:
    extra = getattr(importlib.import_module(f"framework.backends.{name}"), "EXTRA", None)
    advice = f', or `pip install ".[{extra}]"` in the project\'s folder' if extra else ""
    return BackendUnavailableError(
        f"the {name} backend needs a library that is not installed. "
        f"Run `pip install {packages}`{advice}."
    )


def _load(full_name: str) -> Backend[Any]:
    name, colon, device = full_name.partition(":")
    if name in wrappers:
        return _loaded.setdefault(full_name, wrappers[name](device or "numba"))
    _check_runs(name)
    try:
        module = importlib.import_module(f"framework.backends.{name}.backend")
    except ModuleNotFoundError as error:
        if not error.name or error.name.startswith("framework"):
            raise
        raise _not_installed(name, error.name.partition(".")[0]) from error
    kind = getattr(module, f"{name.title().replace('_', '')}Backend")
    if colon and not hasattr(kind, "on_device"):
        raise UnknownBackendError(
            f"the {name} backend has no choice of device, so no {full_name!r}"
        )
    backend = kind.on_device(device) if colon else kind()
    # A device may have several names, and two threads may get here together. Tensors mix only
    # within one instance, so all of them must end up with the same.
    return _loaded.setdefault(full_name, _loaded.setdefault(backend.name, backend))


def get_backend(backend: BackendLike | None = None) -> Backend[Any]:
    """The backend that stores data for a name or an instance; the default one for None."""
    if backend is None:
        return _default or _first_default()
    if isinstance(backend, str):
        return _loaded.get(backend) or _load(backend)
    base: Backend[Any] | None = getattr(backend, "base", None)
    if base is None:
        raise TypeError(f"a backend is a name or a Backend, not {backend!r}")
    return base


def _first_default() -> Backend[Any]:
    global _default
    chosen = os.environ.get("FRAMEWORK_BACKEND")
    try:
        _default = get_backend(chosen or "numba")
    except BackendUnavailableError:
        if chosen:
            raise
        _default = get_backend("numpy")
    return _default


def set_default_backend(backend: BackendLike) -> None:
    """Choose where new tensors go when no `backend=` is given."""
    global _default
    _default = get_backend(backend)


def available_backends() -> list[str]:
    """The names of the backends that can run on this machine.

    A backend that lists its libraries is taken at its word, as importing them can take seconds.
    Any other is loaded, and left out with a warning if it is broken.
    """
    available = []
    for name in backend_names():
        try:
            _check_runs(name)
            if not getattr(sys.modules[f"framework.backends.{name}"], "NEEDS", None):
                get_backend(name)
        except BackendUnavailableError:
            continue
        except Exception as error:
            warnings.warn(f"the {name} backend is broken: {error!r}", stacklevel=2)
            continue
        available.append(name)
    return available
