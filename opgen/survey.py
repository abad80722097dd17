"""The state of every op at every site, read from source alone."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from opgen.plan import Outcome, Planner
from opgen.sites import sites_of
from opgen.spec.op import Op
from opgen.stubs import is_stub
from opgen.tree import Tree
from opgen.validate import validate

State = Literal[
    "generated", "edited", "shared", "fallback", "on host", "pending", "stub", "missing"
]


@dataclass(frozen=True)
class Finding:
    path: str
    line: int
    message: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}. {self.remedy}"


@dataclass
class Survey:
    states: dict[str, dict[str, State]] = field(default_factory=dict)  # by op, then site
    findings: list[Finding] = field(default_factory=list)


def survey(tree: Tree, strict: bool) -> Survey:
    planner, result = Planner(tree), Survey()
    for op in tree.ops():
        validate(tree, op)
        planner.generate(op)
        fallbacks = [site.name for site in sites_of(tree).values() if site.is_backend]
        result.states[op.name] = dict.fromkeys(fallbacks, "fallback")
    for outcome in planner.outcomes:
        found = tree.find(outcome.op)
        assert found is not None
        state = result.states[outcome.op][outcome.site.name] = _state(found, outcome)
        if finding := _finding(outcome, state, strict):
            result.findings.append(finding)
    return result


def _state(op: Op, outcome: Outcome) -> State:
    site = outcome.site.name
    if outcome.found is None:
        return "missing"
    if is_stub(outcome.site, outcome.found):
        return "pending" if site in op.spec.pending else "stub"
    if outcome.action in ("edited", "held"):
        return "edited"
    if site in op.spec.shared:
        return "shared"
    return "on host" if site in op.spec.on_host else "generated"


def _finding(outcome: Outcome, state: State, strict: bool) -> Finding | None:
    subject = f"{outcome.op}: the {outcome.site.name} piece"
    if state == "missing":
        problem = (f"{subject} is missing", "Run `opgen sync`.")
    elif state == "stub":
        problem = (f"{subject} is a stub", "Write it.")
    elif state == "pending" and strict:
        problem = (f"{subject} is pending", "Write it, and take `pending` out of the spec.")
    elif outcome.action in ("replaced", "removed"):
        problem = (f"{subject} is out of date", "Run `opgen sync`.")
    else:
        return None
    return Finding(str(outcome.path), outcome.found.line if outcome.found else 1, *problem)
