"""Which backends and dtypes the op tests run on."""

from __future__ import annotations

import functools
import os
import warnings
from typing import Any

from framework.fusion.backend import Fusion
from framework.testing.description import Description, codes_of
from framework.trait.backend import Backend
from framework.trait.dtypes import DTYPES, DType, code_of
from framework.trait.registry import BackendUnavailableError, available_backends, get_backend

_USUAL_DTYPES = ("float32", "float64", "float16", "bfloat16", "int64", "bool")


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


def wants_all_dtypes() -> bool:
    return os.environ.get("FRAMEWORK_TEST_DTYPES") == "all"


def dtypes_under_test(op: Description, backend: Backend[Any]) -> list[DType]:
    if not op.inputs:  # a creation op's dtype is one of its attributes
        return [DTYPES["float32"]]
    names = DTYPES if wants_all_dtypes() else _USUAL_DTYPES
    codes = codes_of(op.main_group)
    dtypes = [DTYPES[name] for name in names if name in DTYPES and DTYPES[name] in backend.dtypes]
    dtypes = [dtype for dtype in dtypes if code_of(dtype) in codes]
    if "i" in codes and not any(code_of(dtype) == "i" for dtype in dtypes):
        dtypes.append(DTYPES["int32"])
    return dtypes
