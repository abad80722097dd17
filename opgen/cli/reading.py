"""The commands that only read a tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from opgen.cli.options import Root, open_tree

if TYPE_CHECKING:
    pass


def check(
    context: typer.Context,
    strict: Annotated[bool, typer.Option("--strict", help="Also fail on `pending`.")] = False,
    root: Root = None,
) -> None:
    """Fail if any op is missing, a stub or out of date at any site."""
    from opgen.survey import survey

    with open_tree(context, root) as tree:
        result = survey(tree, strict)
    for finding in result.findings:
        typer.echo(finding)
    typer.echo(f"{len(result.states)} ops, {len(result.findings)} problems.")
    raise typer.Exit(1 if result.findings else 0)


COMMANDS: list[Callable[..., None]] = [check]
