"""The state of every op at every site, read from source alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from opgen.check.findings import Finding, unreadable
from opgen.check.layers import layer_groups
from opgen.check.names import undefined_names
from opgen.check.running import Corrector, Observed, observe
from opgen.check.strays import Strays
from opgen.check.surveyor import Row, Surveyor
from opgen.errors import OpgenError
from opgen.sites import categories_on_disk, sites_of
from opgen.tree import Tree
from opgen.workers import run_all


@dataclass
class Survey:
    sites: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)


def survey(tree: Tree, strict: bool = False) -> Survey:
    """Whatever is wrong with the tree is a finding, and hides as little of the rest as it can."""
    members: dict[str, list[str]] = defaultdict(list)
    try:
        surveyor = Surveyor(tree, strict)
        for name in sorted(tree.names()):
            members[tree.category_of(name) or ""].append(name)
    except OpgenError as error:
        return Survey(findings=[unreadable(error, "specs")])
    strays = Strays(surveyor.files, surveyor.lock)
    findings = {*surveyor.findings, *strays.in_shared_files()}
    findings |= set(strays.in_lock() if surveyor.has_lock else ())

    def of_category(category: str) -> tuple[list[Row], list[Finding]]:
        surveyor.findings = list(strays.in_category(category))
        rows = [surveyor.row(name) for name in members[category]]
        surveyor.files.forget(category)
        return rows, surveyor.findings

    def by_ruff() -> Observed:
        return Observed(unresolved=set(undefined_names(surveyor.files)))

    categories = sorted({*members, *categories_on_disk(tree)}, key=lambda c: -len(members[c]))
    names = sorted(tree.names())
    jobs: list[Callable[[], Observed | tuple[list[Row], list[Finding]]]] = [
        *(partial(observe, surveyor.files, sites, names) for sites in layer_groups(surveyor.files)),
        *(partial(of_category, category) for category in categories),
        by_ruff,
    ]
    result, observations = Survey(list(sites_of(tree))), []
    for done in run_all(jobs):
        if isinstance(done, Observed):
            observations.append(done)
        else:
            result.rows += done[0]
            findings.update(done[1])
    result.rows.sort(key=lambda row: (row.category, row.name))
    corrections = Corrector(surveyor, result.rows, findings).findings(observations)
    result.findings = sorted({*findings, *corrections})
    return result


def survey_op(tree: Tree, name: str) -> tuple[Row, list[Finding]]:
    surveyor = Surveyor(tree)
    row, files = surveyor.row(name), surveyor.files
    observations = run_all([partial(observe, files, each, [name]) for each in layer_groups(files)])
    corrections = Corrector(surveyor, [row], surveyor.findings).findings(observations)
    return row, sorted({*surveyor.findings, *(each for each in corrections if each.op == name)})
