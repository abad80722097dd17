"""Calling `opgen.edit.concrete`, in a second process if one was started.

Importing LibCST takes as long as planning an op does. On another core it takes no time at all.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import pickle
from typing import BinaryIO, NoReturn

from opgen.workers import core_count

_MODULE = "opgen.edit.concrete"
_pipes: tuple[BinaryIO, BinaryIO] | None = None


def start() -> None:
    """Call this before the tree is locked, or the new process would hold the lock too."""
    global _pipes
    if core_count() < 2:
        return
    (their_input, requests), (answers, their_output) = os.pipe(), os.pipe()
    if os.fork() == 0:
        # It ends when its requests do, and nobody should wait on it for the end of our output.
        for descriptor in (0, 1, 2, requests, answers):
            with contextlib.suppress(OSError):
                os.close(descriptor)
        _serve(os.fdopen(their_input, "rb"), os.fdopen(their_output, "wb"))
    os.close(their_input)
    os.close(their_output)
    _pipes = os.fdopen(requests, "wb"), os.fdopen(answers, "rb")


def _serve(requests: BinaryIO, answers: BinaryIO) -> NoReturn:
    try:
        module = importlib.import_module(_MODULE)
        while True:
            name, args = pickle.load(requests)
            pickle.dump(getattr(module, name)(*args), answers)
            answers.flush()
    finally:
        os._exit(0)


def concrete(name: str, *args: object) -> str:
    """The text that the function of this name gives."""
    global _pipes
    if _pipes is not None:
        try:
            pickle.dump((name, args), _pipes[0])
            _pipes[0].flush()
            return str(pickle.load(_pipes[1]))
        except (EOFError, OSError):
            _pipes = None  # it failed; doing the work here raises the error where it can be seen
    return str(getattr(importlib.import_module(_MODULE), name)(*args))
