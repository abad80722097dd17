"""Keeping a file's imports in step with its generated code, in the order that ruff wants."""

from __future__ import annotations

import ast
import copy
import sys
from collections.abc import Collection, Iterable
from typing import TypeAlias

from opgen.edit.outline import Outline, newline_of
from opgen.edit.scope import imported_name
from opgen.edit.slots import natural
from opgen.edit.splice import Change, apply_changes
from opgen.errors import OpgenError

Import: TypeAlias = ast.Import | ast.ImportFrom
_FIRST_PARTY = "framework"
WIDTH = 100


def update_imports(file: Outline, add: Collection[str], drop: Collection[str]) -> Change:
    """The change to a file's head that adds import statements, and stops importing some names."""
    # Only the head of the file is parsed again after each step.
    end = top_imports(file)[-1].end_lineno or 0
    text = "".join(file.lines[:end])
    text += "" if text.endswith("\n") else newline_of(file.text)
    for name in sorted(drop):
        text = _without(Outline(file.path, text), name)
    for statement in sorted(add):
        text = _with(Outline(file.path, text), _parse(statement))
    return Change(0, end, text)


def imports_by_name(body: Iterable[ast.stmt]) -> dict[str, str]:
    """For each name that the statements import, a statement that imports just that."""
    found = {}
    for node in body:
        if isinstance(node, Import):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                found[imported_name(alias)] = ast.unparse(single)
    return found


def import_block(statements: Collection[str], prefix: str) -> list[str]:
    """Those of the `from` statements that start with `prefix`, merged and sorted."""
    merged: dict[tuple[str, str | None], list[str]] = {}
    for node in (_parse(text) for text in statements if text.startswith(prefix)):
        merged.setdefault((_module(node), node.names[0].asname), []).append(
            ast.unparse(node.names[0])
        )
    lines = [
        f"from {module} import {', '.join(sorted(names, key=member_order))}"
        for (module, _), names in merged.items()
    ]
    return sorted(lines, key=lambda line: import_order(_parse(line)))


def _parse(statement: str) -> Import:
    node = ast.parse(statement).body[0]
    assert isinstance(node, ast.Import | ast.ImportFrom)
    return node


def top_imports(file: Outline) -> list[Import]:
    """The imports at the top, below the docstring."""
    found = []
    for node in file.module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            found.append(node)
        elif found:
            break
    if not found:
        raise OpgenError(f"{file.path}:1: restore `from __future__ import annotations`.")
    return found


def _module(node: Import) -> str:
    if isinstance(node, ast.Import):
        return node.names[0].name
    return "." * node.level + (node.module or "")


def import_section(node: Import) -> int:
    package = _module(node).partition(".")[0]
    if package in sys.stdlib_module_names:
        return 0 if package == "__future__" else 1
    return {_FIRST_PARTY: 3, "": 4}.get(package, 2)


def member_order(name: str) -> tuple[int, str]:
    return (0 if len(name) > 1 and name.isupper() else 1 if name[0].isupper() else 2, natural(name))


def import_order(node: Import) -> tuple[int, bool, str, tuple[int, str]]:
    first = member_order(node.names[0].name)
    return (import_section(node), isinstance(node, ast.ImportFrom), natural(_module(node)), first)


def _is_plain(file: Outline, node: Import) -> bool:
    """Whether its lines hold the statement alone: no comment, and no other statement."""
    lines = "".join(file.lines[node.lineno - 1 : node.end_lineno])
    return "#" not in lines and ";" not in lines


def lists_names(node: Import) -> bool:
    plain = not any(alias.asname or alias.name == "*" for alias in node.names)
    return plain and isinstance(node, ast.ImportFrom)


def _rewritten(file: Outline, node: Import, names: Collection[str]) -> str:
    """Members decide the order of one module's statements, so the statement is placed afresh."""
    from opgen.edit import concrete  # LibCST is slow to import, and `check` edits nothing

    start, stop = node.lineno - 1, node.end_lineno or node.lineno
    ordered = sorted(names, key=member_order)
    statement = "".join(file.lines[start:stop])
    text = concrete.with_imported_names(statement, ordered, WIDTH, newline_of(file.text))
    siblings = [other for other in top_imports(file) if _module(other) == _module(node)]
    if len(siblings) == 1:
        return apply_changes(file.text, [Change(start, stop, text)])
    rest = Outline(file.path, apply_changes(file.text, [Change(start, stop)]))
    return _inserted(rest, _parse(text), text)


def _with(file: Outline, wanted: Import) -> str:
    for node in top_imports(file):
        alike = _module(node) == _module(wanted) and lists_names(node) and lists_names(wanted)
        if alike and _is_plain(file, node):
            return _rewritten(file, node, [alias.name for alias in (*node.names, *wanted.names)])
    return _inserted(file, wanted, ast.unparse(wanted) + newline_of(file.text))


def _inserted(file: Outline, wanted: Import, text: str) -> str:
    nodes = top_imports(file)
    earlier = [node for node in nodes if import_order(node) < import_order(wanted)]
    peers = [node for node in nodes if import_section(node) == import_section(wanted)]
    if earlier and (not peers or earlier[-1] in peers):
        line = earlier[-1].end_lineno or 0
        text = text if peers else newline_of(file.text) + text
    else:
        line = (peers or nodes)[0].lineno - 1
        text = text if peers else text + newline_of(file.text)
    return apply_changes(file.text, [Change(line, line, text)])


def _without(file: Outline, name: str) -> str:
    nodes = top_imports(file)
    for node in nodes:
        names = [imported_name(alias) for alias in node.names]
        if name not in names or not _is_plain(file, node):
            continue
        if len(names) == 1:
            start = node.lineno - 1
            alone = sum(import_section(other) == import_section(node) for other in nodes) == 1
            blank_above = alone and start > 0 and not file.lines[start - 1].strip()
            return apply_changes(file.text, [Change(start - blank_above, node.end_lineno or 0)])
        if lists_names(node):
            return _rewritten(file, node, set(names) - {name})
    return file.text
