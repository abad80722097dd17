"""The commands that only read a tree."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from opgen.cli.options import Backends, Json, Root, complete_op, open_tree
from opgen.errors import OpgenError

_FORMATS = ("text", "json", "github")


def check(
    context: typer.Context,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    every_op: Annotated[
        bool, typer.Option("--all", help="Give every op its own line, even on a terminal.")
    ] = False,
    as_json: Json = False,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="|".join(_FORMATS),
            help="`github` is annotations and Markdown.",
            autocompletion=lambda: _FORMATS,
        ),
    ] = None,
    root: Root = None,
) -> None:
    """Show each op's state at each site, and fail if any is incomplete."""
    from opgen.check.survey import survey
    from opgen.output import matrix

    if form not in (None, *_FORMATS):
        raise OpgenError(f"there is no format {form!r}. Choose from {', '.join(_FORMATS)}.")
    if as_json and form not in (None, "json"):
        raise OpgenError(f"--json and --format {form} ask for different output. Pass one.")
    with open_tree(context, root) as tree:
        result = survey(tree, strict)
    if as_json or form == "json":
        typer.echo(matrix.as_json(result))
    elif form == "github":
        typer.echo(matrix.for_github(result))
    else:
        typer.echo(matrix.as_text(tree, result, every_op or not sys.stdout.isatty()))
    raise typer.Exit(1 if result.errors else 0)


def verify(
    context: typer.Context,
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[OP]...", help="Default: every op.", autocompletion=complete_op),
    ] = None,
    all_dtypes: Annotated[
        bool, typer.Option("--all-dtypes", help="Also the Int dtypes other than int64.")
    ] = False,
    backends: Backends = None,
    root: Root = None,
) -> None:
    """Run ops' tests on every backend that runs here."""
    from opgen.commands.verify import verify as run_tests

    with open_tree(context, root) as tree:
        ops = [tree.named(name) for name in dict.fromkeys(names)] if names else tree.ops()
    raise typer.Exit(0 if run_tests(tree, ops, all_dtypes, backends or ()) else 1)


def list_(context: typer.Context, as_json: Json = False, root: Root = None) -> None:
    """List the ops, each with its family and category."""
    from opgen.commands.catalogue import listing

    with open_tree(context, root) as tree:
        text = listing(tree, as_json)
    typer.echo(text)


def show(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="OP", autocompletion=complete_op)],
    root: Root = None,
) -> None:
    """Show where an op's pieces are, with file and line."""
    from opgen.commands.catalogue import description

    with open_tree(context, root) as tree:
        text = description(tree, name)
    typer.echo(text)


def schema() -> None:
    """Print a JSON Schema of the spec, for editors."""
    from opgen.commands.schema import schema_text

    typer.echo(schema_text())


COMMANDS: list[Callable[..., None]] = [check, verify, list_, show, schema]
