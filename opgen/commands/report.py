"""Telling the user what a plan does."""

from __future__ import annotations

import difflib

import typer

from opgen.edit.outline import split_lines
from opgen.plan import Plan
from opgen.stubs import is_stub


def print_diff(plan: Plan) -> None:
    for path, content in plan.after.items():
        before, after = (
            split_lines((side or b"").decode()) for side in (plan.before[path], content)
        )
        old = "/dev/null" if plan.before[path] is None else f"a/{path}"
        new = "/dev/null" if content is None else f"b/{path}"
        lines = difflib.unified_diff(before, after, old, new)
        ended = (
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for line in lines
        )
        typer.echo("".join(ended), nl=False)


def print_changes(plan: Plan) -> None:
    op = None
    for outcome in plan.outcomes:
        if outcome.action in ("present", "edited"):
            continue
        if outcome.op != op:
            op = outcome.op
            typer.echo(op)
        action = "kept, as it has hand edits" if outcome.action == "held" else outcome.action
        typer.echo(f"  {outcome.site.name:<11}{outcome.place:<52} {action}")
    if not plan.after:
        typer.echo("Nothing to change.")


def print_stubs(plan: Plan) -> None:
    stubs = [each for each in plan.outcomes if each.after and is_stub(each.site, each.after)]
    if stubs:
        typer.echo("\nLeft to write:")
    for stub in stubs:
        typer.echo(f"  {stub.place}: {stub.op} is a stub at {stub.site.name}")
