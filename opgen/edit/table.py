"""The rows of a Markdown table that has one for each op."""

from __future__ import annotations

import re
from collections.abc import Mapping

from opgen.edit.outline import Outline, newline_of, split_lines
from opgen.edit.splice import Change
from opgen.errors import OpgenError

_ROW = re.compile(r"\|\s*\[?`(\w+)`")
_RULE = re.compile(r"\|(\s*:?-+:?\s*\|)+\s*")


def rows(text: str) -> dict[str, int]:
    """The index of the line for each op."""
    matches = ((_ROW.match(line), index) for index, line in enumerate(split_lines(text)))
    return {match[1]: index for match, index in matches if match}


def row_owner(line: str) -> str | None:
    return match[1] if (match := _ROW.match(line)) else None


def splice_rows(file: Outline, pieces: Mapping[str, Outline | None]) -> list[Change]:
    present, changes = rows(file.text), []
    rule = next((i for i, line in enumerate(file.lines) if _RULE.fullmatch(line)), None)
    if rule is None:
        raise OpgenError(f"{file.path}: cannot find the head of the table of ops. Restore it.")
    for owner, row in sorted(pieces.items()):
        line = "" if row is None else row.text.rstrip("\r\n") + newline_of(file.text)
        if owner in present:
            changes.append(Change(present[owner], present[owner] + 1, line, owner))
        else:
            above = max([rule, *(index for name, index in present.items() if name < owner)])
            changes.append(Change(above + 1, above + 1, line, owner))
    return changes
