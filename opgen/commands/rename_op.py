"""`opgen rename-op`: give an op another name, in its code, its hand edits and all that uses it."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from opgen.edit.outline import Outline
from opgen.errors import OpgenError
from opgen.formula.calls import is_plain_call
from opgen.plan.carry import carried, hand_edited
from opgen.plan.naming import generate_checked
from opgen.plan.planner import Plan, Planner
from opgen.plan.users import LIBRARIES, affected_by, references_to
from opgen.render.declarations import class_name
from opgen.sites import sites_of
from opgen.spec.op import OWN, Op
from opgen.spec.source import Source
from opgen.tree import Tree
from opgen.validate import validate

_CODE_KEYS = ("signature", "forward", "grad", "requires", "dtype", "fused")


def plan_rename(tree: Tree, old: str, new: str) -> tuple[Plan, list[str]]:
    """The plan, and the places that may call the op as a method of something else, and so stay."""
    op = tree.named(old)
    _refuse_names(tree, old, new)
    users = [tree.named(name) for name in affected_by(tree, [old]) if name in tree.names()]
    users += [x for x in tree.ops() if old in x.callees and x is not op and x not in users]
    # One that a later catalogue has come to need the name of cannot be rendered until it is renamed.
    _refuse_unsettled(tree, [] if tree.hides(old) else [op, *users])
    edited = hand_edited(Planner(tree).files, sites_of(tree).values(), op.category, old)
    on_disk, doubtful = _rename_references(tree, op, users, _renamer(op, new))

    planner = Planner(tree, "keep")
    sources = [_renamed_spec(each.source, old, new) for each in (op, *users)]
    tree.drop(old)
    renamed, *users = map(tree.parse, sources)
    planner.texts[op.spec_path] = None
    for each in (renamed, *users):
        planner.texts[each.spec_path] = each.source.text
        tree.add(each)
    for each in (renamed, *users):
        validate(tree, each)
    planner.remove(old, op.category, "overwrite")
    generate_checked(planner, renamed, None)
    for site in edited:
        file = planner.files.outline(site.path(op.category, old))
        assert file is not None
        text = carried(file, site, op.category, op.category, old)[0].text
        planner.put(site, renamed, Outline(file.path, _renamer(op, new)(text, site.is_backend)), {})
    for each in users:
        planner.generate(each)
    plan = planner.finish()
    after = {path: tree.read(path) for path in on_disk} | plan.after
    return replace(plan, before=plan.before | on_disk, after=after), doubtful


def _refuse_names(tree: Tree, old: str, new: str) -> None:
    if new in tree.names():
        raise OpgenError(f"there is an op {new} already. Choose another name.")
    if not re.fullmatch(r"\w+", new):
        raise OpgenError(
            f"{new!r} is no name for an op. Use small letters, digits and underscores."
        )
    if not tree.package and (old in tree.named_in_templates or is_plain_call(old)):
        raise OpgenError(
            f"{old} is part of the formula language, or the templates name it. It stays."
        )


def _refuse_unsettled(tree: Tree, ops: list[Op]) -> None:
    """Renaming accepts every hand edit, so none may be behind its spec."""
    planner = Planner(tree)
    for op in ops:
        validate(tree, op)
        planner.generate(op)
    unsettled = [x.op for x in planner.outcomes if x.action not in ("present", "edited")]
    if name := next(iter([*unsettled, *planner.behind]), None):
        raise OpgenError(f"{name} is out of date. Run `opgen sync`, and do what it says first.")


def _renamed_spec(source: Source, old: str, new: str) -> Source:
    """Each call in a formula is renamed, and none in a test, which may be another library's."""
    text = source.text
    for found in reversed(list(re.finditer(rf"\b{old}(?=\s*\()", text))):
        changed = text[: found.start()] + new + text[found.end() :]
        before, after = tomllib.loads(text), tomllib.loads(changed)
        if any(repr(before.get(key)) != repr(after.get(key)) for key in _CODE_KEYS):
            text = changed
    return Source(source.label, text)


def _renamer(op: Op, new: str) -> Callable[[str, bool], str]:
    """A function of Python text, and of whether that is a backend's, whose arrays have methods too."""
    old = op.name
    owners = (
        rf"(?:\bdef |\btest_|\bimport |\b(?:F|fw|{OWN}|self|backend)\.|(?:super|ops_of)\([^)]*\)\.)"
    )
    as_text = rf"(?:\"(?:{op.package}\.)?){old}(?=[\":])"
    as_method = "".join(rf"(?<!\b{library})" for library in LIBRARIES) + rf"\.{old}(?=\()"
    own = rf"{owners}{old}\b|\b{old}(?=_scalar|__(?:row|loop|forward|backward|second))|{as_text}"

    def rename(text: str, is_backend: bool) -> str:
        pattern = own + (f"|{as_method}" if op.is_method and not is_backend else "")
        text = re.sub(pattern, lambda found: found[0].removesuffix(old) + new, text)
        text = text.replace(str(op.spec_path), str(op.spec_path.with_stem(new)))
        return re.sub(rf"(?<![A-Za-z]){class_name(old)}Result\b", f"{class_name(new)}Result", text)

    return rename


def _rename_references(
    tree: Tree, op: Op, users: list[Op], rename: Callable[[str, bool], str]
) -> tuple[dict[PurePosixPath, bytes | None], list[str]]:
    """Let the tree read as if hand-written code used the new name. It gives those files as they are."""
    planner, sites = Planner(tree), sites_of(tree).values()
    generated = [
        (site.path(user.category, user.name), piece)
        for user in users
        for site in set(sites) - {*hand_edited(planner.files, sites, user.category, user.name)}
        if (piece := planner.files.piece(site, user.category, user.name))
    ]
    on_disk, doubtful = dict[PurePosixPath, bytes | None](), list[str]()
    for each in [*references_to(planner, {op.name: op.category})]:
        if any(path == each.path and piece.has_line(each.line) for path, piece in generated):
            continue
        if not each.sure:
            doubtful.append(each.place)
            continue
        on_disk.setdefault(each.path, tree.read(each.path))
        lines = (tree.text(each.path) or "").split("\n")
        for index in range(each.line - 1, each.last_line):
            lines[index] = rename(lines[index], each.path.parts[1] == "backends")
        tree.assume(each.path, "\n".join(lines).encode())
    return on_disk, list(dict.fromkeys(doubtful))
