"""The command line. Each command imports what it needs as it runs, which keeps `--help` quick."""

from __future__ import annotations

import gc
import sys
from typing import Annotated

import typer

from opgen.cli import backends, changing, reading
from opgen.cli.new_op import new_op
from opgen.cli.options import Root
from opgen.cli.parsing import Command, Group
from opgen.errors import OpgenError

__all__ = ["main"]

app = typer.Typer(
    cls=Group,
    help="Add a tensor op to the framework with one spec and one command.",
    no_args_is_help=True,
    rich_markup_mode=None,  # Rich takes longer to import than the rest of `--help` to run
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        try:
            typer.echo(f"opgen {metadata.version('opgen')}")
        except metadata.PackageNotFoundError:
            raise OpgenError(
                "opgen is not installed. Run `pip install -e .` in its tree."
            ) from None
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    root: Root = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print opgen's version.")
    ] = False,
) -> None:
    context.obj = root


for command in (new_op, *changing.COMMANDS, *reading.COMMANDS, *backends.COMMANDS):
    app.command(command.__name__.strip("_").replace("_", "-"), cls=Command)(command)


def main() -> None:
    # A command is brief and frees little; collecting would take a fifth of its time.
    gc.disable()
    try:
        app(prog_name="opgen")
    except OpgenError as error:
        typer.echo(error, err=True)
        sys.exit(2)
    finally:
        gc.freeze()
