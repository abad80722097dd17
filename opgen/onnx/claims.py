"""Which processors the tree has for each ONNX operator, read from their decorators."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from opgen.edit.outline import BOM
from opgen.spec.op import Op
from opgen.tree import Tree

_GENERATED = "framework/onnx/ops"
_FOLDERS = (_GENERATED, "framework/onnx/processors")
_DECORATOR = re.compile(r"^@(processor\([^)]*\))(?=.*?^def (\w+))", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Claim:
    operator: tuple[str, str]  # its domain and name
    since: int
    op: str  # whose spec it comes from; empty if it is written by hand
    path: str
    line: int

    @classmethod
    def of(cls, op: Op) -> Claim:
        table = op.spec.onnx
        assert table is not None
        return cls(table.operator, table.since, op.name, op.source.label, 1)

    def rival(self, claims: Iterable[Claim]) -> Claim | None:
        """A hand-written processor may serve the opsets before a spec's, and no others."""
        others = (c for c in claims if c.operator == self.operator and c.op != self.op)
        return next((other for other in others if other.op or other.since >= self.since), None)

    @property
    def problem(self) -> str:
        """What to tell the author of a spec that this claim stands in the way of."""
        if self.op:
            return f"{self.operator[1]} maps to {self.op} already."
        return f"{self.operator[1]} has a hand-written processor, at {self.path}:{self.line}."

    @property
    def remedy(self) -> str:
        if self.op:
            return "Take the [onnx] table out of one of the two specs."
        return "Delete that processor, or take the [onnx] table out."


def claims_in(tree: Tree) -> list[Claim]:
    claims: list[Claim] = []
    for folder in _FOLDERS:
        for found in sorted((tree.root / folder).glob("*.py")):
            path = PurePosixPath(folder, found.name)
            text = (tree.read(path) or b"").decode(errors="replace").removeprefix(BOM)
            for match in _DECORATOR.finditer(text):
                op, line = match[2] * (folder == _GENERATED), text.count("\n", 0, match.start()) + 1
                served = _arguments(match[1], text)
                claims += [Claim(*each, op, str(path), line) for each in served]
    return claims


def _arguments(decorator: str, module: str) -> Iterator[tuple[tuple[str, str], int]]:
    """Nothing is run, so computed names are missed. The registry refuses those clashes itself."""
    try:
        call = ast.parse(decorator, mode="eval").body
        assert isinstance(call, ast.Call)
        names = [name for argument in call.args for name in _names(argument, module)]
        options = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
        domain, since = str(options.get("domain", "")), int(options.get("since", 1))
    except (SyntaxError, TypeError, ValueError):
        return
    yield from ((("" if domain == "ai.onnx" else domain, name), since) for name in names)


def _names(argument: ast.expr, module: str) -> list[str]:
    """A literal, or for `*TABLE` the keys or items that the module gives that table."""
    if not isinstance(argument, ast.Starred):
        return [ast.literal_eval(argument)]
    for node in ast.parse(module).body:
        match node:
            case ast.Assign(targets=[target], value=table) | ast.AnnAssign(target, value=table):
                if ast.unparse(target) == ast.unparse(argument.value):
                    items = getattr(table, "keys", getattr(table, "elts", []))
                    return [ast.literal_eval(item) for item in items]
    return []
