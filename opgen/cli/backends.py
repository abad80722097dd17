"""The commands that add a backend, and compare the backends."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated

import typer

from opgen.cli.options import Backends, DryRun, Json, Root, complete_op, open_tree
from opgen.errors import OpgenError


def new_backend(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    dry_run: DryRun = False,
    root: Root = None,
) -> None:
    """Add a backend: its package and templates, with a stub for every kernel."""
    from opgen.commands.new_backend import next_steps, plan_backend
    from opgen.output.changes import print_diff
    from opgen.plan.write import write

    with open_tree(context, root) as tree:
        if tree.package:
            raise OpgenError(
                "a package has ops, and no backend. Add one to a tree from `opgen init`."
            )
        plan = plan_backend(tree, name)
        if dry_run:
            print_diff(plan)
            return
        write(tree.root, plan)
    typer.echo(next_steps(tree, name, plan))


def bench(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="OP...", autocompletion=complete_op)],
    size: Annotated[
        str,
        typer.Option(metavar="N", help="Elements in the largest tensor, as in 1000, 64k or 4M."),
    ] = "4M",
    dtype: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: float32, if the op takes it.")
    ] = None,
    backends: Backends = None,
    no_compile: Annotated[
        bool, typer.Option("--no-compile", help="Leave out torch.compile, which is slow to start.")
    ] = False,
    as_json: Json = False,
    root: Root = None,
) -> None:
    """Time ops on each backend that runs here, beside NumPy, PyTorch and torch.compile."""
    from opgen.commands import bench as command

    elements = command.parse_size(size)
    with open_tree(context, root) as tree:
        ops = [tree.named(name) for name in dict.fromkeys(names)]
    ran = command.bench(tree, ops, elements, dtype, backends or (), not no_compile, as_json)
    raise typer.Exit(0 if ran else 1)


COMMANDS: list[Callable[..., None]] = [new_backend, bench]
