"""Keeping a file's imports in step with its generated code, in the order that ruff wants."""

from __future__ import annotations

import ast
import sys
from collections.abc import Collection, Mapping
from typing import TypeAlias

from opgen.edit.outline import Outline, newline_of, split_lines
from opgen.edit.scope import defined_names, free_names
from opgen.edit.slots import natural
from opgen.edit.splice import Change, apply_changes
from opgen.errors import OpgenError

Import: TypeAlias = ast.Import | ast.ImportFrom
_FIRST_PARTY = "framework"
_WIDTH = 100


def update_imports(
    file: Outline, table: Mapping[str, str], added: Collection[str], dropped: Collection[str]
) -> str:
    """Import what `added` code needs, and stop importing what only `dropped` code did.

    Both are free names; `table` has the statement for each name that may need importing.
    """
    missing = {name for name in added if name in table} - defined_names(file.module.body)
    unused = {name for name in dropped if name in table and name not in added}
    if unused:
        unused -= free_names(file.module.body)
    if not missing and not unused:
        return file.text
    # Only the head of the file is parsed again after each step.
    end = max(node.end_lineno or 0 for node in _imports(file))
    text = "".join(split_lines(file.text)[:end])
    rest = file.text[len(text) :]
    for name in sorted(unused):
        text = _without(Outline(file.path, text), _parse(table[name]))
    for name in sorted(missing):
        text = _with(Outline(file.path, text), _parse(table[name]))
    return text + rest


def import_block(statements: Collection[str], prefix: str) -> list[str]:
    """Those of the `from` statements that start with `prefix`, merged and sorted."""
    merged: dict[tuple[str, str | None], list[str]] = {}
    for node in (_parse(text) for text in statements if text.startswith(prefix)):
        merged.setdefault((_module(node), node.names[0].asname), []).append(
            ast.unparse(node.names[0])
        )
    lines = [
        f"from {module} import {', '.join(sorted(names, key=_member_order))}"
        for (module, _), names in merged.items()
    ]
    return sorted(lines, key=lambda line: _order(_parse(line)))


def _parse(statement: str) -> Import:
    node = ast.parse(statement).body[0]
    assert isinstance(node, ast.Import | ast.ImportFrom)
    return node


def _imports(file: Outline) -> list[Import]:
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
    return node.names[0].name if isinstance(node, ast.Import) else node.module or ""


def _section(node: Import) -> int:
    package = _module(node).partition(".")[0]
    if package in sys.stdlib_module_names:
        return 0 if package == "__future__" else 1
    return 3 if package == _FIRST_PARTY else 2


def _member_order(name: str) -> tuple[int, str]:
    return (0 if len(name) > 1 and name.isupper() else 1 if name[0].isupper() else 2, natural(name))


def _order(node: Import) -> tuple[int, bool, str, tuple[int, str]]:
    first = _member_order(node.names[0].name)
    return (_section(node), isinstance(node, ast.ImportFrom), natural(_module(node)), first)


def _is_open(file: Outline, node: Import, wanted: Import) -> bool:
    """Whether `node` is a plain list of names from the module of `wanted`, free to rewrite."""
    aliases = [*node.names, *wanted.names]
    return (
        isinstance(node, ast.ImportFrom)
        and isinstance(wanted, ast.ImportFrom)
        and node.module == wanted.module
        and not any(alias.asname or alias.name == "*" for alias in aliases)
        and not any("#" in line for line in file.lines[node.lineno - 1 : node.end_lineno])
    )


def _rewritten(file: Outline, node: Import, names: Collection[str]) -> str:
    """Members decide the order of one module's statements, so the statement is placed afresh."""
    from opgen.edit import concrete

    start, stop = node.lineno - 1, node.end_lineno or node.lineno
    ordered = sorted(names, key=_member_order)
    statement = "".join(file.lines[start:stop])
    text = concrete.with_imported_names(statement, ordered, _WIDTH, newline_of(file.text))
    siblings = [other for other in _imports(file) if _module(other) == _module(node)]
    if len(siblings) == 1:
        return apply_changes(file.text, [Change(start, stop, text)])
    rest = Outline(file.path, apply_changes(file.text, [Change(start, stop)]))
    return _inserted(rest, _parse(text), text)


def _with(file: Outline, wanted: Import) -> str:
    for node in _imports(file):
        if _is_open(file, node, wanted):
            return _rewritten(file, node, [alias.name for alias in (*node.names, *wanted.names)])
    return _inserted(file, wanted, ast.unparse(wanted) + newline_of(file.text))


def _inserted(file: Outline, wanted: Import, text: str) -> str:
    nodes = _imports(file)
    earlier = [node for node in nodes if _order(node) < _order(wanted)]
    peers = [node for node in nodes if _section(node) == _section(wanted)]
    if earlier and (not peers or earlier[-1] in peers):
        line = earlier[-1].end_lineno or 0
        text = text if peers else newline_of(file.text) + text
    else:
        line = (peers or nodes)[0].lineno - 1
    return apply_changes(file.text, [Change(line, line, text)])


def _without(file: Outline, unwanted: Import) -> str:
    nodes = _imports(file)
    for node in nodes:
        start, stop = node.lineno - 1, node.end_lineno or node.lineno
        names = [alias.name for alias in node.names]
        if ast.unparse(node) == ast.unparse(unwanted) and "#" not in file.lines[stop - 1]:
            alone = sum(_section(other) == _section(node) for other in nodes) == 1
            blank_above = alone and not file.lines[start - 1].strip()
            return apply_changes(file.text, [Change(start - blank_above, stop)])
        if _is_open(file, node, unwanted) and unwanted.names[0].name in names:
            return _rewritten(file, node, set(names) - {unwanted.names[0].name})
    return file.text
