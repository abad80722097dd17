"""A spec's text, and where in it each key is, for error messages."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opgen.errors import OpgenError, SpecError

MAX_BYTES = 200_000

_KEY = r"""((?:[\w-]+|"[^"]*"|'[^']*')(?:\s*\.\s*(?:[\w-]+|"[^"]*"|'[^']*'))*)"""
_HEADER = re.compile(rf"\s*(\[\[?)\s*{_KEY}\s*\]")
_ASSIGNMENT = re.compile(rf"\s*{_KEY}\s*=")


@dataclass(frozen=True)
class Source:
    label: str  # the path as the user knows it
    text: str

    @classmethod
    def read(cls, path: Path, label: str) -> Source:
        try:
            if path.stat().st_size > MAX_BYTES:
                raise SpecError(label, 1, f"a spec may have at most {MAX_BYTES:,} bytes")
            return cls(label, path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise SpecError(label, line, "this is not UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise OpgenError(f"{label}: cannot read the spec: {error.strerror}") from None

    def line_of(self, key: str) -> int:
        """The line of a key such as `test.examples[1].expect`, or of the nearest one around it."""
        wanted = re.findall(r"[^.\[\]]+", key)
        best, best_length = 1, 0
        for number, path in self._keys():
            # A key that names no index, such as `test.examples`, is at its first table.
            shared = min(len(path), len(wanted))
            if path[:shared] == wanted[:shared] and shared > best_length:
                best, best_length = number, shared
        return best

    def _keys(self) -> Iterator[tuple[int, list[str]]]:
        table: list[str] = []
        repeats: dict[str, int] = {}
        open_quote = ""
        for number, line in enumerate(self.text.split("\n"), 1):
            if not open_quote:
                if header := _HEADER.match(line):
                    table = _parts(header[2])
                    if header[1] == "[[":
                        repeats[header[2]] = repeats.get(header[2], -1) + 1
                        table.append(str(repeats[header[2]]))
                    yield number, table
                elif assignment := _ASSIGNMENT.match(line):
                    yield number, table + _parts(assignment[1])
            for quote in ('"""', "'''"):
                if line.count(quote) % 2 and open_quote in ("", quote):
                    open_quote = "" if open_quote else quote

    def error(self, key: str, message: str) -> SpecError:
        return SpecError(self.label, self.line_of(key), f"{key}: {message}")

    def error_in(self, key: str, message: str, line: str, start: int, end: int) -> SpecError:
        """An error at columns `start` to `end` of one line of a key's text."""
        first = self.line_of(key)
        following = enumerate(self.text.split("\n")[first - 1 :], first)
        number = next((number for number, text in following if line.strip() in text), first)
        left = max(0, start - 60)
        shown = line[left : start + 120]
        marks = " " * (start - left) + "^" * max(1, min(end - start, 120))
        return SpecError(self.label, number, f"{key}: {message}", f"    {shown}\n    {marks}")


def _parts(dotted: str) -> list[str]:
    return [part.strip().strip("\"'") for part in dotted.split(".")]
