"""`opgen sync`: regenerate what the specs and the templates no longer match."""

from __future__ import annotations

from collections.abc import Collection

from opgen.errors import OpgenError
from opgen.pieces.decide import Edits
from opgen.pieces.lock import NOTES
from opgen.pieces.seal import Sealer
from opgen.plan.naming import generate_checked
from opgen.plan.planner import Plan, Planner
from opgen.plan.users import refuse_if_used, refuse_stranded
from opgen.plan.vetting import vet_processors
from opgen.sites import sites_of
from opgen.spec.op import Op
from opgen.spec.source import Source
from opgen.tree import Tree
from opgen.validate import refuse_cycle, validate


def plan_sync(tree: Tree, edits: Edits = "hold", names: Collection[str] = ()) -> Plan:
    """With `names`, the hand edits of all other ops are left alone."""
    return sync_with(Planner(tree, "hold" if names else edits), dict.fromkeys(names, edits))


def sync_with(planner: Planner, edits: dict[str, Edits]) -> Plan:
    tree = planner.tree
    _file_specs(planner)
    for name in sorted(edits.keys() - tree.names()):
        raise tree.no_such_op(name)
    sealer = Sealer(planner.renderer)
    unforced = (op for op in tree.ops() if op.name not in edits and planner.edits == "hold")
    sealed = {op for op in unforced if sealer.held(op, planner.lock)}
    for op in tree.ops():
        # A cycle may lead through specs that no seal covers.
        (refuse_cycle if op in sealed else validate)(tree, op)
    # Without a lock every op looks new, and would clash with its own code.
    has_lock = bool(planner.fingerprints)
    for op in tree.ops():
        home = planner.home_of(op.name)
        arrives = planner.is_new(op.name) or home not in (None, op.category)
        if op in sealed and home == op.category:
            planner.confirm(op)
        elif arrives and has_lock and op.name not in edits:
            generate_checked(planner, op, home)
        else:
            planner.generate(op, edits.get(op.name), home)
    refuse_stranded(planner)
    _remove_orphans(planner)
    vet_processors(planner)
    planner.restore_imports()
    return planner.finish()


def _file_specs(planner: Planner) -> None:
    """Make each spec's place and its text agree, following whichever of the two was changed."""
    tree = planner.tree
    for name in list(tree.names()):
        stored, op = tree.spec_file(name), tree.parse(tree.source(name))
        if op.name != name and (op.name in tree.names() or not planner.is_new(op.name)):
            raise op.source.error(
                "signature",
                f"the file is named {name} and its op {op.name}. Change the signature or the "
                "file's name.",
            )
        if op.name == name and op.category != stored.parent.name:
            if planner.home_of(name) == op.category:
                op = _in_category(tree, op, stored.parent.name)
        if op.spec_path != stored or op.source.text != tree.source(name).text:
            planner.store(op, stored)
        tree.drop(name)
        tree.add(op)


def _in_category(tree: Tree, op: Op, category: str) -> Op:
    from opgen.commands.draft import with_keys

    return tree.parse(Source(op.source.label, with_keys(op.source.text, {"category": category})))


def _remove_orphans(planner: Planner) -> None:
    """Take out the ops whose specs are gone, and the lock's lines for backends that are."""
    tree, sites = planner.tree, sites_of(planner.tree)
    orphans = sorted({name for name, _ in planner.fingerprints} - set(tree.names()))
    homes = {name: home for name in orphans if (home := planner.home_of(name))}
    if homes:
        try:
            refuse_if_used(planner, homes, force=planner.edits == "reset")
        except OpgenError as error:
            raise OpgenError(f"{error} Or restore its spec, which is gone.") from None
    for name in orphans:
        planner.remove(name, homes.get(name, "misc"))
    planner.fingerprints = {
        key: digest for key, digest in planner.fingerprints.items() if key[1] in (*sites, *NOTES)
    }
