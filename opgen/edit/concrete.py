"""The edits themselves, made on LibCST's concrete syntax tree.

LibCST gets a window of the file: one statement or item that the new code will stand beside. From
it the new code takes its indentation and line ends. Parsing whole files would take most of a second
for one op, and would grow with the catalogue.
"""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import cast

import libcst as cst


def statements_beside(neighbour: str, piece: str, in_class: bool, gap: int, newline: str) -> str:
    """The statements of `piece` as they must be written to follow the statement `neighbour`.

    In a class, both are indented. Each new statement has `gap` blank lines above it.
    """
    header = f"class Window:{newline}" if in_class else ""
    window = cst.parse_module(header + neighbour)
    # LibCST leaves the inside of a string alone, so a docstring needs the right line ends already.
    new = _statements(cst.parse_module(header + piece.replace("\n", newline)), in_class)
    blank = [cst.EmptyLine(indent=False)] * gap
    spaced = [
        node.with_changes(
            leading_lines=[*blank, *(line for line in node.leading_lines if line.comment)]
        )
        for node in new
    ]
    edited = _with_statements(window, [*_statements(window, in_class), *spaced], in_class)
    return edited.code[len(header + neighbour) :]


def _statements(module: cst.Module, in_class: bool) -> Sequence[cst.SimpleStatementLine]:
    body = cast(cst.ClassDef, module.body[0]).body.body if in_class else module.body
    return cast(Sequence[cst.SimpleStatementLine], body)


def _with_statements(module: cst.Module, body: Sequence[cst.CSTNode], in_class: bool) -> cst.Module:
    if not in_class:
        return module.with_changes(body=body)
    definition = cast(cst.ClassDef, module.body[0])
    block = definition.body.with_changes(body=body)
    return module.with_changes(body=[definition.with_changes(body=block)])


def item_beside(neighbour: str, item: str, newline: str) -> str:
    """The line that adds `item` to a list whose items, like `neighbour`, have a line each."""
    window = cst.parse_module(f"[{newline}{neighbour}]")
    statement = cast(cst.SimpleStatementLine, window.body[0])
    items = cast(cst.List, cast(cst.Expr, statement.body[0]).value)
    value = cst.parse_expression(textwrap.dedent(item).strip().removesuffix(","))
    closing = cst.RightSquareBracket(cst.ParenthesizedWhitespace())
    line = items.with_changes(elements=[cst.Element(value, cst.Comma())], rbracket=closing)
    return window.code_for_node(line)[len(f"[{newline}") : -1]


def with_imported_names(statement: str, names: Sequence[str], width: int, newline: str) -> str:
    """A `from ... import` statement that imports just `names`, laid out as ruff would."""
    module = cst.parse_module(statement)
    line = cast(cst.SimpleStatementLine, module.body[0])
    node = cast(cst.ImportFrom, line.body[0])
    aliases = [cst.ImportAlias(cst.Name(name)) for name in names]
    flat = node.with_changes(names=aliases, lpar=None, rpar=None)
    if len(module.code_for_node(flat)) > width:
        indented = cst.ParenthesizedWhitespace(last_line=cst.SimpleWhitespace("    "))
        commas = [cst.Comma(whitespace_after=indented)] * (len(names) - 1) + [cst.Comma()]
        flat = node.with_changes(
            names=[a.with_changes(comma=comma) for a, comma in zip(aliases, commas, strict=True)],
            lpar=cst.LeftParen(indented),
            rpar=cst.RightParen(cst.ParenthesizedWhitespace()),
        )
    return module.with_changes(body=[line.with_changes(body=[flat])], default_newline=newline).code
