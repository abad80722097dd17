"""Which backends the op tests run on."""

from __future__ import annotations

import functools
import os
import warnings

from framework.trait.registry import BackendUnavailableError, available_backends, get_backend


def backends_under_test() -> tuple[str, ...]:
    """Those that FRAMEWORK_TEST_BACKENDS lists, with commas between; else all that run here."""
    chosen = os.environ.get("FRAMEWORK_TEST_BACKENDS", "").replace(",", " ").split()
    return tuple(dict.fromkeys(chosen)) or _loadable()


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
    return tuple(found)
