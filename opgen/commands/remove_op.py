"""`opgen remove-op`: take ops out of the tree."""

from __future__ import annotations

from collections.abc import Sequence

from opgen.errors import OpgenError, suggestion
from opgen.plan import Plan, Planner
from opgen.tree import Tree
from opgen.validate import uses


def plan_removal(tree: Tree, names: Sequence[str], force: bool = False) -> Plan:
    planner = Planner(tree, force)
    for name in dict.fromkeys(names):
        op = tree.find(name)
        if op is None:
            raise OpgenError(f"there is no op {name!r}.{suggestion(name, tree.names())}")
        users = [o.name for o in tree.ops() if o.name not in names and name in uses(tree, o)]
        if users:
            raise OpgenError(f"{name} is used by {', '.join(users)}. Change or remove those first.")
        planner.remove(name, op.category)
        planner.texts[op.spec_path] = None
    held = [outcome.place for outcome in planner.outcomes if outcome.action == "held"]
    if held:
        raise OpgenError(f"{', '.join(held)}: has hand edits. Pass --force to delete them.")
    return planner.finish()
