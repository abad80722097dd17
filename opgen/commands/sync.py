"""`opgen sync`: regenerate what the specs and the templates no longer match."""

from __future__ import annotations

from opgen.plan import Plan, Planner
from opgen.tree import Tree
from opgen.validate import validate


def plan_sync(tree: Tree) -> Plan:
    planner = Planner(tree)
    for op in tree.ops():
        validate(tree, op)
    for op in tree.ops():
        planner.generate(op)
    return planner.finish()
