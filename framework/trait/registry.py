"""Backends by name. Each is imported when it is first asked for."""

from __future__ import annotations

import importlib
import os
from pathlib import Path
from typing import Any, TypeAlias

from framework.trait.backend import Backend
from framework.trait.core import Recorder

BackendLike: TypeAlias = Backend[Any] | str

_BACKENDS_FOLDER = Path(__file__).parents[1] / "backends"
_loaded: dict[str, Backend[Any]] = {}
_default: Backend[Any] | None = None


class BackendUnavailableError(ImportError):
    """A backend exists, but cannot run on this machine."""


def backend_names() -> list[str]:
    """Every backend in the tree, whether or not it can run here."""
    return sorted(path.parent.name for path in _BACKENDS_FOLDER.glob("*/backend.py"))


def _load(name: str) -> Backend[Any]:
    if name not in backend_names():
        raise ValueError(f"there is no backend {name!r}; choose from {', '.join(backend_names())}")
    try:
        module = importlib.import_module(f"framework.backends.{name}.backend")
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("framework"):
            raise
        raise BackendUnavailableError(
            f"the {name} backend needs a package that is missing: pip install {error.name}"
        ) from error
    # Two threads may get here together; both must end up with the same instance.
    return _loaded.setdefault(name, getattr(module, f"{name.title().replace('_', '')}Backend")())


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
    """The names of the backends that can run on this machine."""
    available = []
    for name in backend_names():
        try:
            get_backend(name)
        except BackendUnavailableError:
            continue
        available.append(name)
    return available


def shared_recorder(base: Backend[Any]) -> Recorder:
    """The level of autodiff that `require_grad` uses on a backend."""
    if base.shared_recorder is None:
        autodiff = importlib.import_module("framework.autodiff.backend")
        base.shared_recorder = autodiff.SHARED_LEVEL.over(base)
    return base.shared_recorder
