"""A digest of code that covers its syntax and comments, and nothing of its layout."""

from __future__ import annotations

import ast
import hashlib
import io
import tokenize
from collections.abc import Iterable

# These say nothing that the rest does not, or differ between versions of Python.
_IGNORED = frozenset({"ctx", "kind", "type_comment", "type_ignores"})
_FIELDS: dict[type, tuple[str, ...]] = {}


def fingerprint(definitions: Iterable[tuple[ast.AST | None, str]]) -> str:
    """Each definition is its syntax and its text; for what is not Python, only its text."""
    parts: list[str] = []
    for node, text in definitions:
        if node is None:
            parts += text.split()
            continue
        _flatten(node, parts)
        if "#" in text:
            parts += _comments(text)
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:12]


def _flatten(node: object, parts: list[str]) -> None:
    """As `ast.dump`, whose output changes with the version of Python."""
    if not isinstance(node, ast.AST):
        parts.append(ascii(node))
        return
    form = type(node)
    parts.append(form.__name__)
    if isinstance(node, ast.Constant):
        parts.append(ascii(node.value))
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        parts += str(node.value.value).split()  # formatters re-indent docstrings
        return
    if isinstance(node, ast.JoinedStr):
        node = ast.JoinedStr([part for part in node.values if getattr(part, "value", None) != ""])
    if form not in _FIELDS:
        _FIELDS[form] = tuple(sorted(set(form._fields) - _IGNORED))
    for name in _FIELDS[form]:
        value = getattr(node, name, None)
        if isinstance(value, list):
            if value:
                parts.append(f"{name}[{len(value)}]")
                for item in value:
                    _flatten(item, parts)
        elif value is not None:
            parts.append(name)
            _flatten(value, parts)


def _comments(text: str) -> list[str]:
    words = []
    # In brackets, so that the tokenizer does not mind how the piece is indented.
    for token in tokenize.generate_tokens(io.StringIO(f"(\n{text}\n)", newline=None).readline):
        if token.type == tokenize.COMMENT:
            words += ["#", *token.string[1:].split()]
    return words
