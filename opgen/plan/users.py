"""What depends on an op: other specs, and code anywhere in the framework."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from opgen.edit.outline import Outline
from opgen.edit.scope import defined_names, free_names
from opgen.edit.slots import method_owner, scalar_owner
from opgen.errors import OpgenError
from opgen.formula.calls import is_plain_call
from opgen.plan.planner import Planner
from opgen.sites import sites_of
from opgen.spec.op import OWN, Op
from opgen.tree import Tree
from opgen.validate import uses

LIBRARIES = ("np", "numpy", "math", "scipy", "builtins", "operator", "torch", "cupy", "vmath")
_MODULES = ("F", "fw", OWN)  # that have the ops


def _pattern(names: Collection[str], suffix: str = "") -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))}){suffix}\b")


def _mentioning(tree: Tree, names: Collection[str]) -> Iterator[Op]:
    """The other ops that may use one of these. No more specs than theirs are parsed."""
    mention = _pattern(names)
    by_operator = not tree.language.syntax_ops.isdisjoint(names)
    for other in sorted(tree.names()):
        if other not in names and (by_operator or mention.search(tree.source(other).text)):
            if op := tree.find(other):
                yield op


def direct_users(tree: Tree, names: Collection[str]) -> list[str]:
    """The ops whose formulas call one of these."""
    return [op.name for op in _mentioning(tree, names) if not uses(tree, op).isdisjoint(names)]


def affected_by(tree: Tree, names: Collection[str]) -> list[str]:
    """The ops whose code or seal may hold something of these.

    Only a custom op is never written out in its caller's kernels.
    """
    reached, latest = set(names), list(names)
    while latest:
        if not tree.language.syntax_ops.isdisjoint(latest):
            return sorted(set(tree.names()) - set(names))
        callers = [op for op in _mentioning(tree, latest) if not op.callees.isdisjoint(latest)]
        rows = tree.language.rows
        rewritten = (name for name in rows.rewritten if set(rows.callees(name)) & set(latest))
        callers += filter(None, map(tree.find, rewritten))
        latest = [op.name for op in callers if op.family != "custom"]
        latest = [name for name in latest if name not in reached]
        reached.update(op.name for op in callers)
    return sorted(reached - set(names))


def hidden_by(tree: Tree, name: str, category: str) -> list[str]:
    """The ops whose code steps round this one's name, if it is a builtin's."""
    hides = is_plain_call(name)
    return [other for other in tree.names() if hides and tree.category_of(other) == category]


def namesakes(tree: Tree, names: Collection[str]) -> list[str]:
    """The ops that may call one of these names whether or not it is an op's, as in `max(a, b)`."""
    plain = [name for name in names if is_plain_call(name) or name in tree.language.plain]
    return affected_by(tree, plain)


@dataclass(frozen=True)
class Reference:
    op: str
    path: PurePosixPath
    line: int
    last_line: int
    sure: bool  # `F.sort` is, and `items.sort()` is not
    by_file: bool = False  # it needs the op's code to stay in the file that it is in

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


def refuse_if_used(planner: Planner, homes: dict[str, str], force: bool) -> None:
    """`homes` has the category of each op that is about to go."""
    for name in sorted(planner.tree.language.syntax_ops & homes.keys()):
        raise OpgenError(
            f"{name} is part of the formula language: templates/language.toml names it, and "
            "formulas and derived gradients use it. It cannot be removed."
        )
    references = [each for each in references_to(planner, homes) if each.sure or not force]
    if not references:
        return
    name = references[0].op
    places = list(dict.fromkeys(each.place for each in references if each.op == name))
    listed = ", ".join(places[:8]) + (f" and {len(places) - 8} more" if len(places) > 8 else "")
    sure = any(each.sure for each in references if each.op == name)
    doubt = "" if sure else " If those are methods of something other than a tensor, pass --force."
    raise OpgenError(f"{name} is used at {listed}. Change that code first.{doubt}")


def refuse_stranded(planner: Planner) -> None:
    """Hand-written code may name a function by the file that it is about to leave."""
    for each in references_to(planner, planner.moved) if planner.moved else ():
        if each.by_file:
            raise OpgenError(
                f"{each.place} uses code of {each.op} that would move to another file. Take that "
                "use out until the op has moved. Nothing was changed."
            )


def references_to(planner: Planner, homes: dict[str, str]) -> Iterator[Reference]:
    tree, mention = (
        planner.tree,
        _pattern(homes, r"(?:(?:_scalar|__row|__loop)\w*|__forward|__backward|__second)?"),
    )
    own: dict[PurePosixPath, set[ast.AST]] = {}
    for site in sites_of(tree).values():
        for name, category in homes.items():
            if site.form == "definitions" and (piece := planner.files.piece(site, category, name)):
                own.setdefault(site.path(category), set()).update(piece.nodes)
    for found in sorted(tree.root.glob(f"{tree.code}/**/*.py")):
        path = PurePosixPath(found.relative_to(tree.root).as_posix())
        if mention.search(tree.text(path) or "") and (file := planner.files.outline(path)):
            yield from _references_in(file, homes, own.get(path, set()))


def _references_in(file: Outline, homes: dict[str, str], own: set[ast.AST]) -> Iterator[Reference]:
    in_backend = file.path.split("/")[1] == "backends"
    defined_here = defined_names(node for node in file.module.body if node in own)
    classes = [node for node in file.module.body if isinstance(node, ast.ClassDef)]
    outermost = {
        node for body in (file.module.body, *(each.body for each in classes)) for node in body
    }
    stack: list[ast.AST] = [file.module]
    while stack:
        node = stack.pop()
        if node in own:
            continue
        stack += reversed(list(ast.iter_child_nodes(node)))
        place = PurePosixPath(file.path), getattr(node, "lineno", 1), getattr(node, "end_lineno", 1)
        if defined_here and node in outermost and not isinstance(node, ast.ClassDef):
            for name in sorted(free_names([node]) & defined_here):
                op = name if name in homes else scalar_owner(name) or name
                yield Reference(op, *place, True, by_file=True)
        match node:
            case ast.ImportFrom(module=str(module), names=aliases):
                for alias in aliases:
                    name = alias.name if alias.name in homes else scalar_owner(alias.name) or ""
                    if name in homes and _gives_op(module, homes[name]):
                        yield Reference(name, *place, True, module.endswith(f".{homes[name]}"))
            case ast.Attribute(value=value, attr=name) if method_owner(name) in homes:
                receiver = ast.unparse(value)
                if receiver in _MODULES or _is_backend(receiver, in_backend):
                    yield Reference(method_owner(name), *place, True)
            case ast.Call(func=ast.Attribute(value=value, attr=name)) if name in homes:
                if not in_backend and ast.unparse(value).partition(".")[0] not in (
                    *LIBRARIES,
                    *_MODULES,
                ):
                    yield Reference(name, *place, file.path.startswith("framework/autodiff/rules/"))


def _gives_op(module: str, category: str) -> bool:
    layer, _, last = module.rpartition(".")
    if not layer or module == "framework.api.functional":
        return True
    return last == category and bool(re.fullmatch(r"\w+\.((api\.)?ops|backends\.\w+)", layer))


def _is_backend(receiver: str, in_backend: bool) -> bool:
    named = (
        receiver.endswith("backend")
        or receiver.startswith("get_backend(")
        or ".ops_of(" in receiver
    )
    return named or (in_backend and receiver in ("self", "super()"))
