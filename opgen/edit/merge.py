"""Merging two branches' versions of a file, one definition at a time."""

from __future__ import annotations

import ast
import heapq
import itertools
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from opgen.edit import table
from opgen.edit.concrete import with_imported_names
from opgen.edit.imports import (
    WIDTH,
    Import,
    import_order,
    import_section,
    imports_by_name,
    lists_names,
    member_order,
    update_imports,
)
from opgen.edit.outline import Outline
from opgen.edit.scope import defined_names, free_names
from opgen.edit.slots import Item, scalar_owner
from opgen.edit.splice import apply_changes

_LAST = (2, chr(sys.maxunicode))


@dataclass(frozen=True)
class Unit:
    """A definition, another statement, a list's item, a row, or a line that is none of these."""

    key: tuple[str, int]  # what it is in each version, and how many such came before it
    text: str  # without what `parts` has
    above: str = ""  # the blank lines
    line: int = 0
    op: str | None = None
    order: tuple[Any, ...] | None = None  # among the sorted units
    section: int | None = None  # of an import
    parts: tuple[Unit, ...] = ()  # of a class or a list

    @property
    def whole(self) -> str:
        return self.text + "".join(part.above + part.whole for part in self.parts)


class _Splitter:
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
                name = node.name if node.name in self.ops else scalar_owner(node.name) or ""
            case ast.ClassDef():
                key, name = f"class {node.name}", ""
                if node.name.endswith("Result") and index + 1 < len(siblings):
                    name = getattr(siblings[index + 1], "name", "")
                else:
                    inner = [
                        *(base for base in node.bases if base.lineno > node.lineno),
                        *node.body,
                    ]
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


@dataclass
class Merger:
    ops: Collection[str]
    # Whether neither branch has edited an op's piece by hand, so that either version will do.
    is_generated: Callable[[str], bool]
    conflicts: list[str] = field(default_factory=list)  # the definitions that both have changed

    def rows(self, base: Outline, ours: Outline, theirs: Outline) -> str:
        return _text(
            self._merge(*(_Splitter(file, self.ops).rows() for file in (base, ours, theirs)))
        )

    def python(self, base: Outline, ours: Outline, theirs: Outline) -> str:
        versions = (_Splitter(file, self.ops).module() for file in (base, ours, theirs))
        text = _text(_spaced(self._merge(*versions)))
        merged = Outline(ours.path, text)
        if self.conflicts or not imports_by_name(merged.module.body):
            return text
        return _with_imports_of(merged, base, ours, theirs)

    def _merge(
        self, base: Sequence[Unit], ours: Sequence[Unit], theirs: Sequence[Unit]
    ) -> list[Unit]:
        old, mine, other = ({unit.key: unit for unit in side} for side in (base, ours, theirs))
        # What only one branch has, by the common unit above it.
        runs: dict[object, tuple[list[Unit], list[Unit]]] = {None: ([], [])}
        for index, (side, opposite) in enumerate(((ours, other), (theirs, mine))):
            anchor = None
            for unit in side:
                if unit.key in opposite:
                    anchor = unit.key
                    runs.setdefault(anchor, ([], []))
                    continue
                pair = (unit, None) if index == 0 else (None, unit)
                if (kept := self._settle(old.get(unit.key), *pair)) is not None:
                    runs[anchor][index].append(kept)
        merged = _interleaved(*runs[None])
        for unit in ours:
            if unit.key in other:
                kept = self._settle(old.get(unit.key), unit, other[unit.key])
                merged += [*([kept] if kept else []), *_interleaved(*runs[unit.key])]
        return merged

    def _settle(self, base: Unit | None, ours: Unit | None, theirs: Unit | None) -> Unit | None:
        old, mine, other = (unit.whole if unit else None for unit in (base, ours, theirs))
        if ours and theirs and base and ours.above == base.above:
            ours = replace(ours, above=theirs.above)
        if other in (old, mine):
            return ours
        if mine == old:
            return theirs
        either = ours or theirs
        assert either is not None
        if either.key[0].endswith(" import"):
            return _with_names_of(either, theirs)
        if either.op and self.is_generated(either.op):
            return either
        if ours and theirs and ours.parts and theirs.parts:
            heads = (unit and replace(unit, parts=()) for unit in (base, ours, theirs))
            head = self._settle(*heads) or ours
            parts = self._merge(base.parts if base else (), ours.parts, theirs.parts)
            return replace(head, parts=tuple(parts))
        self.conflicts.append(either.op or either.key[0])
        marked = f"<<<<<<< ours\n{mine or ''}=======\n{other or ''}>>>>>>> theirs\n"
        return replace(either, text=marked, parts=())


def _with_names_of(statement: Unit, other: Unit | None) -> Unit:
    """A `from` statement that also imports what the other does."""
    names = defined_names(ast.parse(statement.text + (other.text if other else "")).body)
    ordered = sorted(names, key=member_order)
    return replace(statement, text=with_imported_names(statement.text, ordered, WIDTH, "\n"))


def _interleaved(ours: list[Unit], theirs: list[Unit]) -> list[Unit]:
    """Two runs as one sorted run. A helper or a comment stays above what it was above."""

    def orders(run: list[Unit]) -> list[tuple[tuple[Any, ...], Unit]]:
        order: tuple[Any, ...] = _LAST
        keyed = []
        for unit in reversed(run):
            order = unit.order or order
            keyed.append((order, unit))
        return keyed[::-1]

    return [unit for _, unit in heapq.merge(orders(ours), orders(theirs), key=lambda pair: pair[0])]


def _spaced(units: list[Unit]) -> list[Unit]:
    """The blank lines between imports depend on which ones end up side by side."""
    spaced = units[:1]
    for before, unit in itertools.pairwise(units):
        if before.section is not None and unit.section is not None:
            unit = replace(unit, above="" if before.section == unit.section else "\n")
        spaced.append(unit)
    return spaced


def _text(units: list[Unit]) -> str:
    return "".join(unit.above + unit.whole for unit in units)


def _with_imports_of(merged: Outline, base: Outline, ours: Outline, theirs: Outline) -> str:
    """Import what either branch does, less what the merged code has stopped using."""
    old, mine, other = (imports_by_name(file.module.body) for file in (base, ours, theirs))
    used = free_names(merged.module.body)
    was_used = free_names([*ours.module.body, *theirs.module.body])
    kept = (mine.keys() & other.keys()) | ((mine.keys() | other.keys()) - old.keys())
    wanted = {
        name for name in mine | other if name in used or (name in kept and name not in was_used)
    }
    add = [(other | mine)[name] for name in wanted - defined_names(merged.module.body)]
    drop = imports_by_name(merged.module.body).keys() - wanted
    return apply_changes(merged.text, [update_imports(merged, add, drop)])
