"""The errors that a user is meant to read. Each ends the command with status 2."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class OpgenError(Exception):
    """Bad input, or a tree that a command cannot work on. Nothing has been written."""

    def __reduce__(self) -> tuple[type[OpgenError], tuple[object, ...]]:
        """From a worker it comes as its message, whatever arguments a subclass takes."""
        return OpgenError, self.args


class SpecError(OpgenError):
    """A fault at a line of a spec."""

    def __init__(self, path: str, line: int, message: str, excerpt: str = "") -> None:
        super().__init__(f"{path}:{line}: {message}" + (f"\n{excerpt}" if excerpt else ""))
        self.path = path
        self.line = line
        self.message = message


class MissingFileError(OpgenError):
    """A file that no command can write afresh is gone."""

    def __init__(self, path: object) -> None:
        super().__init__(f"{path} is missing. Restore it.")


def suggestion(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the closest choice, or `otherwise`, with a space in front."""
    close = difflib.get_close_matches(word, list(choices), n=1)
    sentence = f"Did you mean {close[0]!r}?" if close else otherwise
    return f" {sentence}" if sentence else ""
