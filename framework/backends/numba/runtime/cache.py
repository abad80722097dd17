"""Compiled kernels on disk, each in a file named after all that went into it.

Nothing in the folder can go stale, so trees and processes share it, and it is safe to delete.
Once it outgrows FRAMEWORK_CACHE_MB, the files that were used longest ago go.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
import pickle
import tempfile
from pathlib import Path
from types import FunctionType
from typing import Any

from numba.core import compiler, serialize
from numba.core.runtime import rtsys

from framework.backends.numba.runtime.fingerprint import fingerprint

_NAME_LENGTH = 32
_WRITES_PER_TRIM = 64
_writes = itertools.count()


def cache_folder() -> Path:
    chosen = os.environ.get("FRAMEWORK_CACHE_DIR")
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(chosen or Path(home, "framework"), "numba")


def _path(key: str) -> Path:
    return cache_folder() / hashlib.sha256(key.encode()).hexdigest()[:_NAME_LENGTH]


def read_entry(key: str) -> bytes | None:
    """What was written under `key`, unless it is gone or damaged."""
    path = _path(key)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    checksum, payload = stored[:32], stored[32:]
    return payload if hashlib.sha256(payload).digest() == checksum else None


def write_entry(key: str, payload: bytes) -> None:
    path = _path(key)
    # With nowhere to write, kernels still run; they are compiled in each process.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if next(_writes) % _WRITES_PER_TRIM == 0:
            _trim(path.parent)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(hashlib.sha256(payload).digest() + payload)
        os.replace(file.name, path)


def _trim(folder: Path) -> None:
    setting = os.environ.get("FRAMEWORK_CACHE_MB", "1024")
    if not setting.isdecimal():
        raise ValueError(f"FRAMEWORK_CACHE_MB must be a whole number, not {setting!r}")
    entries = []
    for path in folder.glob("[0-9a-f]" * _NAME_LENGTH):
        with contextlib.suppress(OSError):  # another process may be trimming too
            status = path.stat()
            entries.append((status.st_mtime, status.st_size, path))
    room = int(setting) << 20
    for _, size, path in sorted(entries, reverse=True):
        room -= size
        if room < 0:
            path.unlink(missing_ok=True)


class KernelCache:
    """Stands in for `numba.core.caching.FunctionCache` on one function."""

    cache_path = None

    def __init__(self, function: FunctionType, options: dict[str, Any]) -> None:
        self._function = function
        self._options = repr(sorted(options.items()))
        self._digest = ""

    def _key(self, signature: Any, codegen: Any) -> str:
        if not self._digest:
            # Not before the first call: what the function refers to may be defined after it.
            self._digest = fingerprint(self._function)
            # Symbols are named after the function, and one process may load many alike.
            self._function.__qualname__ = f"{self._function.__name__}_{self._digest}"
        return f"{self._digest}{self._options}{signature}{codegen.magic_tuple()}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        payload = read_entry(self._key(signature, context.codegen()))
        if payload is None:
            return None
        # Numba's own cache calls `context.refresh()`, which imports all that compiling needs, and
        # SciPy too. Running needs only the memory runtime.
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:  # the code holds addresses of this process
            return
        write_entry(self._key(signature, result.codegen), serialize.dumps(result._reduce()))

    def flush(self) -> None:
        """Numba calls this to drop stale entries, of which there are none."""
