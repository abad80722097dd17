"""The edits themselves, made on LibCST's concrete syntax tree.

LibCST gets a window of the file: one statement or item that the new code will stand beside. From
it the new code takes its indentation and line ends. Parsing whole files would take most of a second
for one op, and would grow with the catalogue.
"""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import cast

import libcst as cst


@lru_cache(maxsize=8)
def _indent_of(neighbour: str, header: str) -> str:
    return cst.parse_module(header + neighbour).default_indent


def statement_beside(neighbour: str, statement: str, in_class: bool, newline: str) -> str:
    """`statement` as it must be written to stand beside `neighbour`. In a class, both are indented."""
    header = f"class Window:{newline}" if in_class else ""
    # LibCST leaves the inside of a string alone, so a docstring needs the right line ends already.
    module = cst.parse_module(header + statement.replace("\r\n", "\n").replace("\n", newline))
    return module.with_changes(default_indent=_indent_of(neighbour, header)).code[len(header) :]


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
