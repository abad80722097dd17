"""The commands that change a tree."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from opgen.cli.options import DryRun, Force, Root, open_tree

if TYPE_CHECKING:
    from opgen.plan import Plan
    from opgen.tree import Tree


def _carry_out(tree: Tree, plan: Plan, dry_run: bool) -> None:
    from opgen.commands import report
    from opgen.write import write

    if dry_run:
        report.print_diff(plan)
        return
    write(tree.root, plan)
    report.print_changes(plan)
    report.print_stubs(plan)


def new_op(
    context: typer.Context,
    specs: Annotated[list[Path], typer.Argument(metavar="SPEC...", help="TOML files, one an op.")],
    dry_run: DryRun = False,
    verify: Annotated[bool, typer.Option("--verify", help="Then run the ops' tests.")] = False,
    update: Annotated[bool, typer.Option("--update", help="Replace an op's spec.")] = False,
    force: Force = False,
    root: Root = None,
) -> None:
    """Store each spec, and insert its op's code, tests and docs."""
    from opgen.commands.new_op import plan_new_ops
    from opgen.spec.source import Source

    with open_tree(context, root) as tree:
        sources = [Source.read(path, str(path)) for path in specs]
        plan, ops = plan_new_ops(tree, sources, update, force)
        _carry_out(tree, plan, dry_run)
    if verify and not dry_run:
        from opgen.commands.verify import verify as run_tests

        raise typer.Exit(0 if run_tests(tree, ops) else 1)


def sync(context: typer.Context, dry_run: DryRun = False, root: Root = None) -> None:
    """Regenerate after a spec or a template changed. Edited pieces are left alone."""
    from opgen.commands.sync import plan_sync

    with open_tree(context, root) as tree:
        _carry_out(tree, plan_sync(tree), dry_run)


def remove_op(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    dry_run: DryRun = False,
    force: Force = False,
    root: Root = None,
) -> None:
    """Take ops out, with their specs."""
    from opgen.commands.remove_op import plan_removal

    with open_tree(context, root) as tree:
        _carry_out(tree, plan_removal(tree, names, force), dry_run)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a complete working tree in a new folder."""
    from opgen.commands.init import init_tree

    typer.echo(f"Made a tree of {init_tree(folder)} files in {folder}.")


COMMANDS: list[Callable[..., None]] = [new_op, sync, remove_op, init]
