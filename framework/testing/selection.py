"""Which backends the op tests run on."""

from __future__ import annotations

import functools
import os
import warnings
from typing import Any

from framework.fusion.backend import Fusion
from framework.trait.backend import Backend
from framework.trait.registry import BackendUnavailableError, available_backends, get_backend


def named_backends() -> tuple[str, ...]:
    """Those that FRAMEWORK_TEST_BACKENDS lists, with commas between."""
    chosen = os.environ.get("FRAMEWORK_TEST_BACKENDS", "").replace(",", " ").split()
    return tuple(dict.fromkeys(chosen))


def backends_under_test() -> tuple[str, ...]:
    """Those that are named; else all that run here, and Fusion over each that can fuse."""
    return named_backends() or _loadable()


def backend_to_test(name: str) -> Backend[Any]:
    backend = get_backend(name)
    # Test inputs are small, and would otherwise never reach a fused kernel.
    return Fusion(backend, min_size=2) if isinstance(backend, Fusion) else backend


@functools.cache
def _loadable() -> tuple[str, ...]:
    """A backend that is broken must not keep the others' tests from being collected."""
    found = []
    for name in available_backends():
        try:
            get_backend(name)
        except BackendUnavailableError:
            continue
        except Exception as error:
            warnings.warn(f"the {name} backend is broken: {error!r}", stacklevel=2)
            continue
        found.append(name)
    fusing = [name for name in found if hasattr(get_backend(name), "fuser")]
    return (*found, *(f"fusion:{name}" for name in fusing))
