"""What `opgen check` has to say about a tree."""

from __future__ import annotations

import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from opgen.errors import OpgenError, SpecError

Kind = Literal[
    "missing",
    "stub",
    "unresolved",
    "gradient",
    "undeclared",
    "bypassed",
    "pending",
    "stale-pending",
    "signature",
    "out-of-date",
    "no-spec",
    "misplaced",
    "duplicate",
    "lock",
    "unreadable",
]
SYNC = "Run `opgen sync`."

# An error's text starts with its file, and with the line if it has one.
_PLACE = re.compile(r"([\w/-]+\.[\w.]+)(?::(\d+))?(: )?")


class Finding(Struct, frozen=True, order=True):
    path: str
    line: int
    kind: Kind
    message: str
    remedy: str
    op: str = ""
    site: str = ""
    severity: Literal["error", "warning"] = "error"

    @property
    def text(self) -> str:
        return f"{self.message} {self.remedy}"

    def as_warning(self) -> Finding:
        return replace(self, severity="warning")

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}: {self.text}"


def behind_spec(path: str, line: int, op: str, site: str, strict: bool) -> Finding:
    message = f"{op}: the {site} piece has hand edits, and its spec or template has changed since."
    remedy = f"Carry the change over, and accept it with `opgen sync --keep-edits {op}`."
    finding = Finding(path, line, "out-of-date", message, remedy, op, site)
    return finding if strict else finding.as_warning()


def unreadable(error: OpgenError, path: object) -> Finding:
    """The finding for an error that stops other commands. `path` is what was being read."""
    line, message = 1, str(error)
    if isinstance(error, SpecError):
        path, line, message = error.path, error.line, error.message
    elif place := _PLACE.match(message):
        path, line = place[1], int(place[2] or 1)
        message = message[place.end() :] if place[3] else message
    message = message if message.endswith((".", "?")) else f"{message}."
    return Finding(str(path), line, "unreadable", message, "Once it is mended, run `opgen sync`.")
