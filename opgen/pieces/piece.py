"""Pieces: an op's code at one site, as it is in a file or as the generator would write it."""

from __future__ import annotations

import ast
import re
from functools import lru_cache
from pathlib import PurePosixPath

from msgspec import Struct

from opgen.edit import table
from opgen.edit.fingerprint import fingerprint
from opgen.edit.outline import Outline
from opgen.edit.slots import is_backward
from opgen.sites import Site
from opgen.tree import Tree

_CONTAINER = re.compile(r"(class \w+:|__all__ = \[|\])\n")


class Piece(Struct):
    line: int  # of the definition that has the op's name
    definitions: list[tuple[ast.AST | None, str]]  # each one's syntax and text
    _fingerprint: str = ""

    @property
    def fingerprint(self) -> str:
        self._fingerprint = self._fingerprint or fingerprint(self.definitions)
        return self._fingerprint

    @property
    def text(self) -> str:
        return "\n".join(text.replace("\r\n", "\n") for _, text in self.definitions)

    @property
    def nodes(self) -> list[ast.AST]:
        return [node for node, _ in self.definitions if node is not None]

    @property
    def functions(self) -> list[ast.FunctionDef]:
        """Those that run, so no `@overload`. The one that has the op's name comes last."""
        found = [n for n in self.nodes if isinstance(n, ast.FunctionDef) and not is_overload(n)]
        return sorted(found, key=lambda function: not is_backward(function))

    @property
    def has_backward(self) -> bool:
        """Whether it has the method of a backward kernel, which is then its first function."""
        return any(map(is_backward, self.nodes))

    def has_line(self, number: int) -> bool:
        parts = (
            each for node in self.nodes for each in (node, *getattr(node, "decorator_list", ()))
        )
        return any(each.lineno <= number <= each.end_lineno for each in parts)  # type: ignore[union-attr]

    def fills(self, rendered: Outline) -> bool:
        """Whether a rendered template is this piece line for line, with only its container added."""
        theirs = [line for line in rendered.lines if line != "\n" and not _CONTAINER.match(line)]
        return theirs == [f"{line}\n" for line in self.text.split("\n") if line]


def is_overload(node: ast.AST) -> bool:
    marks = getattr(node, "decorator_list", ())
    return any(getattr(mark, "id", getattr(mark, "attr", "")) == "overload" for mark in marks)


def piece_in(file: Outline, site: Site, category: str, op: str) -> Piece | None:
    if site.form == "file":
        return Piece(1, [(file.module, "".join(file.lines))])
    if site.form == "row":
        # A rendered row stands alone, with no head above it.
        index = _rows(file, site.head if len(file.lines) > 1 else "").get(op)
        return None if index is None else Piece(index + 1, [(None, file.lines[index])])
    spans = [span for slot in site.slots(category) for span in file.owned(slot).get(op, [])]
    if not spans:
        return None
    own = next((span for span in reversed(spans) if not is_backward(span.node)), spans[-1])
    return Piece(own.node.lineno, [(span.node, file.source(span)) for span in spans])


@lru_cache(maxsize=8)
def _rows(file: Outline, head: str) -> dict[str, int]:
    return dict(table.rows(file, head))


class Files:
    """The tree's files, each parsed once."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._outlines: dict[PurePosixPath, Outline | None] = {}

    def outline(self, path: PurePosixPath) -> Outline | None:
        if path not in self._outlines:
            text = self.tree.text(path)
            self._outlines[path] = None if text is None else Outline(str(path), text)
        return self._outlines[path]

    def piece(self, site: Site, category: str, op: str) -> Piece | None:
        file = self.outline(site.path(category, op))
        return None if file is None else piece_in(file, site, category, op)

    def forget(self, category: str) -> None:
        """Let go of a category's syntax trees. Reusing their memory is faster than getting more."""
        self._outlines = {
            path: file
            for path, file in self._outlines.items()
            if category not in (path.stem, path.parent.name)
        }
