"""`opgen new-op`: store specs, and insert every piece of their ops."""

from __future__ import annotations

from collections.abc import Sequence

from opgen.naming import refuse_clashes
from opgen.plan import Plan, Planner
from opgen.spec.op import Op, parse_op
from opgen.spec.source import Source
from opgen.tree import Tree
from opgen.validate import validate


def plan_new_ops(
    tree: Tree, sources: Sequence[Source], update: bool = False, force: bool = False
) -> tuple[Plan, list[Op]]:
    planner = Planner(tree, force)
    ops: dict[str, Op] = {}
    for op in map(parse_op, sources):
        first = ops.setdefault(op.name, op)
        if first.spec != op.spec:
            raise op.source.error("signature", f"{first.source.label} is {op.name} too. Pass one.")
    previous = {name: tree.find(name) for name in ops}
    for op in ops.values():
        old = previous[op.name]
        if old is not None and not update and not _same(old, op):
            raise op.source.error(
                "signature",
                f"the name {op.name!r} is taken by {old.spec_path}, which differs. Choose another "
                "name, or pass --update to replace that spec.",
            )
        tree.add(op)
    for op in ops.values():
        validate(tree, op)
    for op in ops.values():
        old = previous[op.name]
        if old is None or old.category != op.category or (op.name, "api") not in planner.lock:
            refuse_clashes(planner.files, planner.renderer, op)
        if old is not None and old.category != op.category:
            planner.remove(op.name, old.category, moving=True)
            planner.texts[old.spec_path] = None
        if old is None or (update and old.source.text != op.source.text):
            planner.texts[op.spec_path] = op.source.text
        planner.generate(op)
    return planner.finish(), list(ops.values())


def _same(old: Op, new: Op) -> bool:
    # Compared as text, because NaN in an example is not equal to itself.
    return repr(old.spec) == repr(new.spec)
