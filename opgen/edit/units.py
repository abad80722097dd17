"""A file cut into the units that a merge keeps or drops whole."""

from __future__ import annotations

import ast
import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from opgen.edit import table
from opgen.edit.imports import (
    Import,
    import_order,
    import_section,
    lists_names,
)
from opgen.edit.outline import Outline
from opgen.edit.slots import Item, method_owner, scalar_owner

Key = tuple[str, int]


@dataclass(frozen=True)
class Unit:
    """A definition, another statement, a list's item, a row, or a line that is none of these."""

    key: Key  # what it is in each version, and how many such came before it
    text: str  # without what `parts` has
    above: str = ""  # the blank lines
    line: int = 0
    op: str | None = None
    order: tuple[Any, ...] | None = None  # among the sorted units
    section: int | None = None  # of an import
    parts: tuple[Unit, ...] = ()  # of a class or a list

    @property
    def comment(self) -> str:
        """The lines right above a function, which go with it."""
        return "".join(itertools.takewhile(_is_comment, self.text.splitlines(keepends=True)))

    @property
    def code(self) -> str:
        return self.text.removeprefix(self.comment)

    @property
    def whole(self) -> str:
        return self.text + "".join(part.above + part.whole for part in self.parts)


class Splitter:
    def __init__(self, file: Outline, ops: Collection[str]) -> None:
        self.file = file
        self.ops = ops

    def module(self) -> list[Unit]:
        return self._block(self.file.module.body, 0, len(self.file.lines))

    def rows(self) -> list[Unit]:
        units = []
        for line in self.file.lines:
            op = table.row_owner(line)
            units.append(Unit((op or line, 0), line, op=op, order=(1, op) if op else None))
        return _numbered(units)

    def _block(self, nodes: Sequence[Item], start: int, stop: int) -> list[Unit]:
        lines, units = self.file.lines, []
        for index, node in enumerate(nodes):
            _, _, first, last = self.file.span(node)
            if first < start:  # it shares a line with the one before, and so its unit
                continue
            while (
                isinstance(node, ast.FunctionDef)
                and first > start
                and _is_comment(lines[first - 1])
            ):
                first -= 1
            loose, above = self._loose(start, first)
            units += [*loose, replace(self._unit(nodes, index, first, last), above=above)]
            start = last
        return _numbered(units + self._loose(start, stop)[0])

    def _loose(self, start: int, stop: int) -> tuple[list[Unit], str]:
        """Comments and brackets, a unit for each line, and the blank lines after them."""
        units, above = [], ""
        for line in self.file.lines[start:stop]:
            if line.strip():
                units.append(Unit((line.strip(), 0), line, above))
            above = "" if line.strip() else above + line
        return units, above

    def _unit(self, siblings: Sequence[Item], index: int, start: int, stop: int) -> Unit:
        node, text = siblings[index], "".join(self.file.lines[start:stop])
        # A statement with no name goes by its start, so that two edits of it are seen to collide.
        name = key = ast.unparse(node).partition("\n")[0]
        if isinstance(node, ast.stmt):
            key = re.split(r"\(| = ", key)[0]
        inner: Sequence[Item] = ()
        match node:
            case ast.Import() | ast.ImportFrom():
                return _import_unit(node, text, self.ops)
            case ast.FunctionDef():
                key = f"def {node.name}"
                name = method_owner(node.name)
                name = name if name in self.ops else scalar_owner(name) or ""
            case ast.ClassDef():
                key, name = f"class {node.name}", ""
                if node.name.endswith("Result") and index + 1 < len(siblings):
                    name = getattr(siblings[index + 1], "name", "")
                else:
                    inner = node.body
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                key = f"{name} ="
                if name == "__all__" and isinstance(node.value, ast.List):
                    inner = node.value.elts
            case ast.Expr(value=ast.Constant(value=str())):
                key = "the docstring"
            case ast.Constant(value=str(name)):
                pass
        op = name if name in self.ops else None
        sortable = op or isinstance(node, ast.expr)
        unit = Unit((key, 0), text, line=node.lineno, op=op, order=(1, name) if sortable else None)
        if not inner or inner[0].lineno == node.lineno:
            return unit
        parts = self._block(inner, node.lineno, stop)
        return replace(unit, text="".join(self.file.lines[start : node.lineno]), parts=tuple(parts))


def _import_unit(node: Import, text: str, ops: Collection[str]) -> Unit:
    """A plain `from` statement is one unit whatever names it lists, which are merged afterwards."""
    first, key = node.names[0], ast.unparse(node)
    if lists_names(node) and not node.col_offset and not {"#", ";"} & set(text):
        key = key.partition(" import ")[0] + " import"
    op = first.name if first.name == first.asname and first.name in ops else None
    order = (0, import_order(node))
    return Unit((key, 0), text, line=node.lineno, op=op, order=order, section=import_section(node))


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _numbered(units: list[Unit]) -> list[Unit]:
    """Counted from the end, so that a function keeps its key when it gains an overload."""
    seen: Counter[str] = Counter()
    numbered = []
    for unit in reversed(units):
        numbered.append(replace(unit, key=(unit.key[0], seen[unit.key[0]])))
        seen[unit.key[0]] += 1
    return numbered[::-1]
