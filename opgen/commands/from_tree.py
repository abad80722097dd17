"""`opgen new-package --from`: moving the ops that a tree added to the catalogue into a package."""

from __future__ import annotations

import ast
import hashlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

import libcst as cst
import tomlkit

from opgen.bundle import installed_tree, tree_files
from opgen.commands.init import copy_tree
from opgen.commands.new_op import plan_new_ops
from opgen.edit.formatter import format_pieces
from opgen.edit.imports import imports_by_name, top_imports
from opgen.edit.outline import BOM, Outline
from opgen.edit.scope import defined_names, free_names, is_for_type_checkers
from opgen.edit.slots import class_named, method_owner
from opgen.errors import OpgenError
from opgen.pieces.piece import Files
from opgen.plan.carry import carried, hand_edited
from opgen.plan.planner import Planner
from opgen.plan.users import LIBRARIES
from opgen.plan.write import write
from opgen.sites import Site, sites_of
from opgen.spec.op import OWN, Op
from opgen.spec.source import Source
from opgen.tree import LOCK_FILE, Tree, is_of_first_release, is_tree

# What `digests` gives for a fresh tree of that release.
_FIRST_RELEASE = Path(__file__).with_name("tree-0.1.0.txt")


def digests(root: Path) -> dict[str, str]:
    """Of each file, whatever its line ends."""
    texts = ((path, (root / path).read_bytes()) for path in tree_files(root))
    return {
        path.as_posix(): hashlib.sha256(
            text.removeprefix(BOM.encode()).replace(b"\r\n", b"\n")
        ).hexdigest()[:8]
        for path, text in texts
    }


def carry_ops(origin: Path, root: Path) -> list[str]:
    """Fill the empty package at `root`, and say what came along and what did not."""
    if not is_tree(origin):
        raise OpgenError(f"{origin} is not a tree from `opgen init`.")
    if is_of_first_release(origin):
        fresh = dict(line.split() for line in _FIRST_RELEASE.read_text("utf-8").splitlines())
    else:
        fresh = digests(installed_tree())
    old, notes = Tree(origin), list[str]()
    shipped = {PurePosixPath(path).stem for path in fresh if path.startswith("specs/")}
    names = sorted({*old.names()} - shipped)
    sources = [_without_onnx(old.source(name), notes) for name in names]
    plan, ops = plan_new_ops(Tree(root), sources)
    write(root, plan)
    planner, files = Planner(Tree(root)), Files(old)
    old_sites, edits = sites_of(Tree(installed_tree())), 0
    helpers: dict[tuple[PurePosixPath, str], dict[str, None]] = {}
    for op in ops:
        for site in hand_edited(files, old_sites.values(), op.category, op.name):
            own = sites_of(planner.tree).get(site.name)
            if own and own.per_category and own.applies(op):
                place = own.path(op.category, op.name), own.class_for(op.category)
                helpers.setdefault(place, {}).update(_carry_piece(planner, files, site, own, op))
                edits += 1
            else:
                notes.append(f"{site.path(op.category, op.name)}: the hand edits of {op.name}")
    write(root, planner.finish())
    for (path, kernels), texts in helpers.items():
        _add_helpers(root / path, kernels, texts)
    notes += _other_changes(origin, names, fresh)
    said = [f"Carried over: {', '.join(names) or 'no op'}; with {edits} pieces edited by hand."]
    return (
        said
        + ["Also changed in the tree. Of this, only helpers that those pieces use came along:"]
        * bool(notes)
        + [f"  {x}" for x in notes]
    )


def _without_onnx(source: Source, notes: list[str]) -> Source:
    spec = tomlkit.parse(source.text)
    if spec.pop("onnx", None) is None:
        return source
    notes.append(f"{source.label}: its [onnx] table, as the importer loads no package's ops")
    return Source(source.label, tomlkit.dumps(spec))


def _carry_piece(planner: Planner, files: Files, old: Site, new: Site, op: Op) -> dict[str, None]:
    """It gives the text of each helper that the piece needs."""
    file = files.outline(old.path(op.category, op.name))
    assert file is not None
    piece, _ = carried(file, old, op.category, op.category, op.name)
    helpers = (
        []
        if old.form == "file"
        else _helpers(file, piece, old.class_for(op.category), files.tree.names())
    )
    used = free_names([*piece.module.body, *helpers])
    imports = {k: x for k, x in imports_by_name(file.module.body).items() if k in used}
    names, package = planner.tree.names(), planner.tree.package
    transformer = _ToPackage(package, names, old.is_backend)

    def moved(text: str) -> str:
        return cst.parse_module(text.removeprefix(BOM)).visit(transformer).code

    sources = (file.source(file.span(node)) for node in helpers)
    texts = [
        moved(f"class _:\n{x}").partition("\n")[2] if x[0].isspace() else moved(x) for x in sources
    ]
    text = moved(piece.text)
    if old.form == "file":
        text = re.sub(
            r"^(?=import pytest\b)", f"import {package} as {OWN}\n", text, count=1, flags=re.M
        )
    planner.put(new, op, Outline(file.path, text), imports if old.form != "file" else {})
    planner.need(new, op, {*imports, *[OWN] * (f"{OWN}." in "".join(texts))} if helpers else set())
    return dict.fromkeys(texts)


def _add_helpers(path: Path, kernels: str, texts: Collection[str]) -> None:
    """Functions and constants go below the imports, and methods at the end of their class."""
    if not texts:
        return
    file = Outline(str(path), path.read_text("utf-8"))
    lines, start = list(file.lines), top_imports(file)[-1].end_lineno or 0
    end = getattr(class_named(file.module, kernels), "end_lineno", start)
    lines[end:end] = [f"\n{text}" for text in texts if text[0].isspace()]
    lines[start:start] = [f"\n{text}\n" for text in texts if not text[0].isspace()]
    path.write_text(format_pieces(path.parent, ["".join(lines)])[0], "utf-8")


def _helpers(file: Outline, piece: Outline, kernels: str, ops: Collection[str]) -> list[ast.stmt]:
    """What the piece uses of the file's other functions, constants and methods, however indirectly."""
    methods = getattr(class_named(file.module, kernels), "body", [])
    candidates = [
        node
        for node in (*file.module.body, *methods)
        if not isinstance(node, ast.Import | ast.ImportFrom)
        and not is_for_type_checkers(node)
        and not {kernels, *ops} & {method_owner(x) for x in defined_names([node])}
        and not defined_names([node]) & defined_names(piece.module.body)
    ]
    found: list[ast.stmt] = []
    while True:
        nodes = [*piece.module.body, *found]
        attributes = {
            x.attr for node in nodes for x in ast.walk(node) if isinstance(x, ast.Attribute)
        }
        needed = [
            x
            for x in candidates
            if defined_names([x]) & (attributes if x.col_offset else free_names(nodes))
        ]
        if len(needed) == len(found):
            return found
        found = needed


class _ToPackage(cst.CSTTransformer):
    """The package's own ops are no longer in `F`, methods of Tensor, or methods of a backend itself."""

    def __init__(self, package: str, ops: Collection[str], is_backend: bool) -> None:
        self.package, self.ops, self.is_backend = package, ops, is_backend

    def leave_Attribute(self, _: cst.Attribute, node: cst.Attribute) -> cst.Attribute:
        owner = _code(node.value)
        if method_owner(node.attr.value) not in self.ops:
            return node
        if owner in ("F", "fw"):
            return node.with_changes(value=cst.Name(OWN))
        if owner.endswith("backend") or owner.startswith("get_backend("):
            return node.with_changes(
                value=cst.parse_expression(f'{owner}.ops_of("{self.package}")')
            )
        return node

    def leave_Call(self, before: cst.Call, node: cst.Call) -> cst.Call:
        function = node.func
        if _code(function) in ("on_host", "fold_as") and node.args[1:]:
            name = _code(node.args[1].value).strip("\"'")
            qualified = cst.Arg(cst.SimpleString(f'"{self.package}.{name}"'))
            return (
                node.with_changes(args=[node.args[0], qualified, *node.args[2:]])
                if name in self.ops
                else node
            )
        if (
            self.is_backend
            or not isinstance(function, cst.Attribute)
            or function.attr.value not in self.ops
        ):
            return node
        owner = _code(function.value)
        if owner.partition(".")[0] in (OWN, "self", *LIBRARIES) or ".ops_of(" in owner:
            return node
        own = function.with_changes(value=cst.Name(OWN))
        return node.with_changes(func=own, args=[cst.Arg(function.value), *node.args])


def _code(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node)


def _other_changes(origin: Path, names: list[str], fresh: dict[str, str]) -> Iterator[str]:
    """The files that differ from a fresh tree's, once the tree's own opgen has taken the ops out of a copy."""
    with tempfile.TemporaryDirectory() as folder:
        copy_tree(origin, Path(folder))
        command = [sys.executable, "-B", "-m", "opgen", "remove-op", "--force", *names]
        done = (
            subprocess.run(command, cwd=folder, capture_output=True, text=True) if names else None
        )
        if done and done.returncode:
            yield f"what follows may be only the ops' own code, as: {done.stderr.strip()}"
        found = digests(Path(folder))
    for path in sorted((found.keys() | fresh.keys()) - {str(LOCK_FILE)}):
        if found.get(path) != fresh.get(path):
            yield f"{path}: {'deleted' if path not in found else 'changed' if path in fresh else 'added'}"
