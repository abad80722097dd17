"""The commands that add a backend, and compare the backends."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated

import typer

from opgen.cli.options import DryRun, Root, open_tree


def new_backend(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    dry_run: DryRun = False,
    root: Root = None,
) -> None:
    """Add a backend: its package and templates, with a stub for every kernel."""
    from opgen.commands.new_backend import next_steps, plan_backend
    from opgen.commands.report import print_diff
    from opgen.write import write

    with open_tree(context, root) as tree:
        plan = plan_backend(tree, name)
        if dry_run:
            print_diff(plan)
            return
        write(tree.root, plan)
    typer.echo(next_steps(tree, name, plan))


COMMANDS: list[Callable[..., None]] = [new_backend]
