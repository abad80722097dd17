"""Names, imports and attributes that do not resolve, in code that a call may or may not reach."""

from __future__ import annotations

import ast
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from opgen.check.flow.interpreter import Interpreter
from opgen.check.flow.modules import Unresolved
from opgen.check.flow.values import ABSENT, Class, Instance, Module
from opgen.errors import OpgenError
from opgen.pieces.piece import Files

_PROBLEMS = {
    "F821": "{} is not defined",
    "F823": "{} is read before it is assigned",
    "TC004": "{} is imported for type checkers only, and is needed when the code runs",
}


def undefined_names(files: Files) -> Iterator[Unresolved]:
    """By ruff, with none of the tree's settings and `noqa` comments, which could hide one."""
    root = files.tree.root
    command = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--no-respect-gitignore"]
    command += ["--ignore-noqa", "--exit-zero", "--target-version=py311", "--output-format=json"]
    command += [f"--select={','.join(_PROBLEMS)}", files.tree.code]
    command += ["tests/ops"] * (root / "tests/ops").is_dir()
    done = subprocess.run(command, capture_output=True, cwd=root, check=False)
    if done.returncode:
        raise OpgenError(f"ruff cannot read the source: {done.stderr.decode().strip()}")
    for each in json.loads(done.stdout):
        name = re.search(r"`([\w.]+)`", each["message"])
        if each["code"] in _PROBLEMS and name:
            path = PurePosixPath(Path(each["filename"]).relative_to(root))
            line, word = each["location"]["row"], name[1].rpartition(".")[2]
            if not _only_annotates(files, path, line, word):
                yield Unresolved(str(path), line, _PROBLEMS[each["code"]].format(word), word)


def _only_annotates(files: Files, path: PurePosixPath, line: int, name: str) -> bool:
    """Under `from __future__ import annotations`, Python does not look such a name up."""
    try:
        file = files.outline(path)
        if file is None or "from __future__ import annotations" not in file.text:
            return False
        nodes = list(ast.walk(file.module))
    except OpgenError:
        return False
    notes = (getattr(node, key, None) for node in nodes for key in ("annotation", "returns"))
    inside = {each for note in notes if note for each in ast.walk(note)}
    uses = {n for n in nodes if isinstance(n, ast.Name) and (n.lineno, n.id) == (line, name)}
    return bool(uses) and uses <= inside


def look_up_attributes(interpreter: Interpreter, folder: str) -> None:
    """Try each `module.name` and `self.name` of a layer, so that the missing ones are noted."""
    for module in list(interpreter.modules.values()):
        if module and module.file and module.path.startswith(folder):
            # The text is searched first, as walking every syntax tree would take too long.
            suspects = {
                (name, attribute)
                for name in ("self", *module.scope.names)
                for holder in _holders(interpreter, module, name)
                for attribute in set(re.findall(rf"{name}\.(\w+)", module.file.text))
                if interpreter.find(holder, attribute) == ABSENT.alone
            }
            for node in module.file.module.body if suspects else ():
                _look_up(interpreter, module, node, suspects)


def _holders(
    interpreter: Interpreter, module: Module, name: str, within: ast.stmt | None = None
) -> list[Module | Class | Instance]:
    if name != "self":
        return [each for each in interpreter.lookup(name, module.scope) if type(each) is Module]
    return [
        Instance(whole)
        for whole in interpreter.watched
        if any(p.scope.module is module and within in (None, p.node) for p in whole.order)
    ]


def _look_up(
    interpreter: Interpreter, module: Module, statement: ast.stmt, suspects: set[tuple[str, str]]
) -> None:
    nodes = list(ast.walk(statement))
    local = {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self"}
    local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    if any(isinstance(node, ast.ClassDef) for node in nodes[1:]):
        local.add("self")
    guarded = {
        each
        for node in nodes
        if isinstance(node, ast.Try) and any(map(interpreter.catches_lookups, node.handlers))
        for each in ast.walk(node)
    }
    for node in nodes:
        match node:
            case ast.Attribute(value=ast.Name(id=name), attr=attribute, ctx=ast.Load()):
                if (name, attribute) in suspects and name not in local and node not in guarded:
                    for holder in _holders(interpreter, module, name, statement):
                        interpreter.attribute(holder, attribute, module.scope, node)
