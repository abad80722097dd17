"""The commands that keep a tree up, and the one that makes it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from opgen.cli.options import (
    DryRun,
    Force,
    KeepEdits,
    Root,
    carry_out,
    complete_op,
    edits_of,
    open_tree,
)


def sync(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[OP]...",
            help="The ops that --force or --keep-edits is for. Default: all.",
            autocompletion=complete_op,
        ),
    ] = None,
    dry_run: DryRun = False,
    force: Force = False,
    keep_edits: KeepEdits = False,
    root: Root = None,
) -> None:
    """Regenerate after a spec or a template changed. Edited pieces are left alone."""
    from opgen.commands.sync import plan_sync

    with open_tree(context, root) as tree:
        plan = plan_sync(tree, edits_of(force, keep_edits, "reset"), names or ())
        carry_out(tree, plan, dry_run, list_edited=True)


def remove_op(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", autocompletion=complete_op)],
    dry_run: DryRun = False,
    force: Force = False,
    root: Root = None,
) -> None:
    """Take ops out, with their specs."""
    from opgen.commands.remove_op import plan_removal

    with open_tree(context, root) as tree:
        carry_out(tree, plan_removal(tree, names, force), dry_run)


def rename_op(
    context: typer.Context,
    old: Annotated[str, typer.Argument(metavar="OLD", autocompletion=complete_op)],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    dry_run: DryRun = False,
    root: Root = None,
) -> None:
    """Give an op another name. Its hand edits and the specs that use it follow."""
    from opgen.commands.rename_op import plan_rename

    with open_tree(context, root) as tree:
        plan, doubtful = plan_rename(tree, old, new)
        carry_out(tree, plan, dry_run)
    if doubtful:
        typer.echo(
            f"\nLeft as they are, as `.{old}` there may be no tensor's: {', '.join(doubtful)}."
        )


def resolve(
    context: typer.Context, dry_run: DryRun = False, force: Force = False, root: Root = None
) -> None:
    """Settle the conflicts of a git merge or rebase, definition by definition."""
    from opgen.commands.resolve import plan_resolution, stage

    with open_tree(context, root) as tree:
        resolution = plan_resolution(tree, force)
        if resolution.plan.after or not resolution.problems:
            carry_out(tree, resolution.plan, dry_run)
        if not dry_run:
            stage(tree.root, resolution)
    for problem in resolution.problems:
        typer.echo(problem, err=True)
    raise typer.Exit(1 if resolution.problems else 0)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a complete working tree in a new folder."""
    from opgen.commands.init import init_tree, next_steps

    typer.echo(next_steps(folder, init_tree(folder)))


def new_package(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    origin: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="TREE", help="Carry over the ops that a tree from `opgen init` added."
        ),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--opgen",
            metavar="URL",
            help="Where pip gets opgen for it. Default: as it got this one.",
        ),
    ] = None,
) -> None:
    """Make a package for ops of your own. The folder's name is the one to import."""
    from opgen.commands import new_package as command
    from opgen.commands.init import staged

    files = command.package_files(folder.resolve().name, source or command.own_source())
    with staged(folder) as staging:
        command.write_files(staging, files)
        if origin:
            from opgen.commands.from_tree import carry_ops

            typer.echo("\n".join(carry_ops(Path(origin).resolve(), staging.resolve())))
    typer.echo(command.next_steps(folder, has_ops=bool(origin)))


COMMANDS: list[Callable[..., None]] = [sync, remove_op, rename_op, resolve, new_package, init]
