"""Compiled kernels on disk, each in a file named after all that went into it.

Nothing in the folder can go stale, so trees and processes share it, and it is safe to delete.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import pickle
import tempfile
from pathlib import Path
from types import FunctionType
from typing import Any

from numba.core import compiler, serialize

from framework.backends.numba.runtime.fingerprint import fingerprint


def cache_folder() -> Path:
    chosen = os.environ.get("FRAMEWORK_CACHE_DIR")
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(chosen or Path(home, "framework"), "numba")


class KernelCache:
    """Stands in for `numba.core.caching.FunctionCache` on one function."""

    cache_path = None

    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        self._function = function
        self._options = repr(sorted(options.items()))
        self._digest = ""

    def _path(self, signature: Any, codegen: Any) -> Path:
        if not self._digest:
            # Not before the first call: what the function refers to may be defined after it.
            self._digest = fingerprint(self._function)
            # Symbols are named after the function, and one process may load many alike.
            self._function.__qualname__ = f"{self._function.__name__}_{self._digest}"
        key = f"{self._digest}{self._options}{signature}{codegen.magic_tuple()}"
        return cache_folder() / hashlib.sha256(key.encode()).hexdigest()[:32]

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = self._path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:32], stored[32:]
        if hashlib.sha256(payload).digest() != checksum:
            return None
        context.refresh()
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # the code holds addresses of this process
            return
        path = self._path(signature, result.codegen)
        payload = serialize.dumps(result._reduce())
        # With nowhere to write, kernels still run; they are compiled in each process.
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
            os.replace(file.name, path)

    def flush(self) -> None:
        """Numba calls this to drop stale entries, of which there are none."""
