"""`opgen new-op`: store specs, and insert every piece of their ops."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from opgen.errors import OpgenError, SpecError
from opgen.formula.helpers import module_of, path_of
from opgen.pieces.decide import Edits
from opgen.plan.held import refuse_held
from opgen.plan.naming import generate_checked
from opgen.plan.planner import Plan, Planner
from opgen.plan.users import affected_by, hidden_by, namesakes, refuse_stranded
from opgen.plan.vetting import vet_processors
from opgen.spec.op import Op
from opgen.spec.schema import decode
from opgen.spec.source import Source
from opgen.tree import LOCK_FILE, Tree
from opgen.validate import validate


def plan_new_ops(
    tree: Tree, sources: Sequence[Source], update: bool = False, edits: Edits = "hold"
) -> tuple[Plan, list[Op]]:
    planner = Planner(tree, edits)
    ops: dict[str, Op] = {}
    for op in map(tree.parse, sources):
        first = ops.setdefault(op.name, op)
        if repr(first.spec) != repr(op.spec):
            raise op.source.error("signature", f"{first.source.label} is {op.name} too. Pass one.")
    for op in ops.values():
        _store_helpers(planner, op, update)
        _store(planner, op, update)
    for op in ops.values():
        validate(tree, op)
    neighbours: list[str] = []
    for op in ops.values():
        home = planner.home_of(op.name)
        if home == op.category:
            planner.generate(op)
        else:
            generate_checked(planner, op, home)
            neighbours += hidden_by(tree, op.name, op.category)
            neighbours += hidden_by(tree, op.name, home) if home else []
    # A spec that was edited where it is stored is an update too, with or without the flag.
    changed = {each.op for each in planner.outcomes if each.action not in ("present", "edited")}
    updated = [name for name in ops if not planner.is_new(name) and (update or name in changed)]
    neighbours += namesakes(tree, [name for name in ops if planner.is_new(name)])
    users = {*_affected(tree, updated), *neighbours} - ops.keys()
    _regenerate_users(planner, updated or list(ops), users)
    vet_processors(planner)
    refuse_held(planner)
    refuse_stranded(planner)
    plan = planner.finish()
    if plan.after.keys() == {LOCK_FILE} and planner.fingerprints == planner.lock.fingerprints:
        plan = replace(plan, before={}, after={})  # a stale seal is no reason to change a byte
    return plan, list(ops.values())


def _store_helpers(planner: Planner, op: Op, update: bool) -> None:
    """A module of helpers that lies beside the spec comes along."""
    for entry in (x for x in op.spec.helpers if x.count(".") == 1):
        path = path_of(module_of(op, entry))
        beside = Path(op.source.label).parent / path.name
        if not beside.is_file() or path in planner.texts:
            continue
        text, stored = Source.read(beside, str(beside)).text, planner.tree.text(path)
        if stored is not None and stored.split() != text.split() and not update:
            raise op.source.error(
                "helpers",
                f"{path} differs from {beside}. Rename one, or pass --update to replace it.",
            )
        if stored is None or update:
            planner.texts[path] = text
            planner.tree.coming[path] = text


def _store(planner: Planner, op: Op, update: bool) -> None:
    tree, given = planner.tree, Path(op.source.label).resolve()
    if given.parent.parent == tree.root / "specs" and given.stem != op.name:
        if given.stem in tree.names():
            raise op.source.error(
                "signature", f"this spec belongs at {op.spec_path}. Run `opgen sync`."
            )
    if op.name not in tree.names():
        planner.texts[op.spec_path] = op.source.text
        tree.add(op)
        return
    stored, old = tree.spec_file(op.name), tree.source(op.name)
    if not update and not _says_the_same(old, op):
        raise op.source.error(
            "signature",
            f"the name {op.name!r} is taken by {stored}, which differs. Choose another name, or "
            "pass --update to replace that spec.",
        )
    if stored != op.spec_path or (update and old.text != op.source.text):
        planner.store(op, stored)
    tree.add(op)


def _says_the_same(stored: Source, op: Op) -> bool:
    # Compared as text, because NaN in an example is not equal to itself.
    return stored.text == op.source.text or repr(decode(stored)) == repr(op.spec)


def _affected(tree: Tree, updated: list[str]) -> list[str]:
    try:
        return affected_by(tree, updated)
    except SpecError as error:
        raise _broken(updated, error) from None


def _regenerate_users(planner: Planner, updated: list[str], users: set[str]) -> None:
    for name in sorted(users):
        try:
            if (op := planner.tree.find(name)) and planner.home_of(name) == op.category:
                validate(planner.tree, op)
                planner.generate(op)
        except SpecError as error:
            raise _broken(updated, error) from None


def _broken(updated: list[str], error: SpecError) -> OpgenError:
    return OpgenError(
        f"{error}\nThat op would not work with the new {', '.join(updated)}. Nothing was changed. "
        "To change both, pass both specs to one `opgen new-op --update`."
    )
