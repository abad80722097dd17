"""The cuda backend, one category of kernels to a file. docs/gpu-kernels.md describes it."""

from __future__ import annotations

import ctypes
import functools
import sys
from collections.abc import Callable
from typing import Any

from framework.trait.backend import Backend
from framework.trait.registry import BackendUnavailableError

# Each module that the backend imports from a library, with the package that pip installs for it.
# Import none of them here: the registry reads this file to tell whether the backend can run.
NEEDS = {"cupy": '"cupy-cuda13x[ctk]"'}
EXTRA = "cuda"


@functools.cache
def _obstacle() -> str | None:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "this machine has no NVIDIA driver"
    if status := driver.cuInit(0):
        reason = ctypes.c_char_p()
        driver.cuGetErrorString(status, ctypes.byref(reason))
        return f"the driver says: {(reason.value or b'unknown error').decode()}"
    return None


def check_device() -> None:
    if obstacle := _obstacle():
        raise BackendUnavailableError(f"the cuda backend needs an NVIDIA GPU, and {obstacle}")


def compile_kernels(exercise: Callable[[Backend[Any]], None]) -> int:
    """Compile, with no GPU, the kernels that `exercise` asks of a backend; and count them."""
    from framework.backends.cuda.rehearsal import rehearse

    return rehearse(exercise)
