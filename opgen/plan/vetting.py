"""Refusing an `[onnx]` table that is wrong for the tree or for ONNX, before its processor is written."""

from __future__ import annotations

from opgen.onnx import is_installed
from opgen.onnx.claims import Claim, claims_in
from opgen.plan.planner import Planner


def vet_processors(planner: Planner) -> None:
    """Those that the plan writes. Without onnx, a wrong name is left for the op's test to find."""
    tree = planner.tree
    changed = {
        each.op
        for each in planner.outcomes
        if each.site.name == "onnx" and each.action in ("inserted", "replaced", "removed")
    }
    ops = [op for name in sorted(changed) if (op := tree.find(name)) and op.spec.onnx]
    if not ops:
        return
    claims = [claim for claim in claims_in(tree) if claim.op not in changed]
    for op in ops:
        claims.append(Claim.of(op))
        if rival := claims[-1].rival(claims):
            raise op.source.error("onnx.op", f"{rival.problem} {rival.remedy}")
    if is_installed():
        from opgen.onnx.installed import check_against_schema

        for op in ops:
            check_against_schema(op)
