"""What the commands have in common."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from opgen.tree import Tree

Root = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The tree to work on. Default: the one around this folder."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the diff and write nothing.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite or delete hand edits.")]


@contextlib.contextmanager
def open_tree(context: typer.Context, root: Path | None) -> Iterator[Tree]:
    from opgen.tree import Tree, find_root
    from opgen.write import exclusive

    found = find_root(root or context.obj)
    with exclusive(found):
        yield Tree(found)
