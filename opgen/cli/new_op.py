"""The command that adds an op: from specs, flags, questions or an ONNX operator."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from opgen.cli.options import (
    DryRun,
    Force,
    KeepEdits,
    Root,
    carry_out,
    edits_of,
    open_tree,
)
from opgen.errors import OpgenError, SpecError

if TYPE_CHECKING:
    from opgen.spec.source import Source
    from opgen.tree import Tree

_DRAFT_ONLY = (
    "Nothing was written. Save this draft, write its `doc`, and pass the file to `opgen new-op`; "
    "or run this again with --doc."
)


def _text(metavar: str, description: str) -> Any:
    return typer.Option(metavar=metavar, help=description, show_default=False)


def new_op(
    context: typer.Context,
    specs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SPEC...|NAME]", help="TOML files, one an op; or a name and flags."
        ),
    ] = None,
    forward: Annotated[str | None, _text("FORMULA", "What the op computes.")] = None,
    signature: Annotated[str | None, _text("TEXT", "Default: each free name is a Float.")] = None,
    doc: Annotated[str | None, _text("TEXT", "The first line is the summary.")] = None,
    category: Annotated[str | None, _text("NAME", "Its file in each layer. Default: misc.")] = None,
    family: Annotated[
        str | None,
        _text("NAME", "elementwise (default), reduction, scan, composite, loops or custom."),
    ] = None,
    combine: Annotated[
        str | None, _text("FORMULA", "Over lhs and rhs, for a reduction or a scan.")
    ] = None,
    requires: Annotated[list[str] | None, _text("CONDITION", "May be repeated.")] = None,
    grad: Annotated[list[str] | None, _text("INPUT=FORMULA", "May be repeated.")] = None,
    reference: Annotated[str | None, _text("FORMULA", "The same in NumPy, for the tests.")] = None,
    others: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=TOML", help="Any other key of the spec."),
    ] = None,
    from_onnx: Annotated[
        str | None, _text("OPERATOR", "Print a draft of its spec; with --doc, add the op.")
    ] = None,
    dry_run: DryRun = False,
    verify: Annotated[bool, typer.Option("--verify", help="Then run the ops' tests.")] = False,
    update: Annotated[bool, typer.Option("--update", help="Change an op that exists.")] = False,
    force: Force = False,
    keep_edits: KeepEdits = False,
    root: Root = None,
) -> None:
    """Store each spec, and insert its op's code, tests and docs. With no arguments, ask."""
    from opgen.commands.new_op import plan_new_ops

    edits = edits_of(force, keep_edits, "overwrite")
    flags = {"forward": forward, "signature": signature, "doc": doc, "category": category}
    flags |= {"family": family, "forward.combine": combine, "test.reference": reference}
    keys: dict[str, Any] = {key: value for key, value in flags.items() if value is not None}
    if requires or grad or others:
        from opgen.commands.draft import keys_of_lists

        keys |= keys_of_lists(requires or [], grad or [], others or [])
    if not specs and not keys and from_onnx is None:
        specs, keys = _ask(context, root)
    with open_tree(context, root) as tree:
        if from_onnx is None:
            sources = _sources(tree, specs or [], keys, update)
        else:
            sources = [_from_onnx(tree, from_onnx, specs or [], keys, update)]
            if "doc" not in keys:
                typer.echo(sources[0].text, nl=False)
                typer.echo(_DRAFT_ONLY, err=True)
                return
        try:
            plan, ops = plan_new_ops(tree, sources, update, edits)
        except SpecError as error:
            if not keys:
                raise
            raise OpgenError(f"{error}\n\nThe drafted spec:\n{sources[0].text.rstrip()}") from None
        carry_out(tree, plan, dry_run)
    if verify and not dry_run:
        from opgen.commands.verify import verify as run_tests
        from opgen.tree import Tree

        # A fresh tree, as this one remembers its files from before they were written.
        raise typer.Exit(0 if run_tests(Tree(tree.root), ops) else 1)


def _ask(context: typer.Context, root: str | None) -> tuple[list[str], dict[str, Any]]:
    from opgen.commands.questions import ask
    from opgen.tree import Tree, find_root

    if not sys.stdin.isatty():
        raise OpgenError(
            "there is no terminal to ask questions on. Pass a spec, as in `opgen new-op my_op.toml`, "
            'or a name and a formula, as in `opgen new-op cube --forward "x ** 3"`.'
        )
    name, keys = ask(Tree(find_root(root or context.obj)))
    return [name], keys


def _from_onnx(
    tree: Tree, operator: str, arguments: list[str], keys: dict[str, Any], update: bool
) -> Source:
    from opgen.onnx import is_installed

    if len(arguments) > 1:
        raise OpgenError("--from-onnx drafts one op. Pass at most its name, and no spec.")
    if not is_installed():
        raise OpgenError("--from-onnx reads the onnx package: pip install onnx")
    from opgen.commands.draft import amended
    from opgen.commands.from_onnx import draft_from_onnx

    name, text = draft_from_onnx(tree, operator, next(iter(arguments), None), update)
    return amended(text, name, keys)


def _sources(tree: Tree, arguments: list[str], keys: dict[str, Any], update: bool) -> list[Source]:
    from opgen.spec.source import Source

    if keys:
        from opgen.commands.draft import draft

        if len(arguments) != 1:
            raise OpgenError("flags such as --forward describe one op. Pass its name, and no spec.")
        return [draft(tree, arguments[0], keys, update)]
    for argument in arguments:
        if argument.isidentifier() and not Path(argument).exists():
            raise OpgenError(
                f"there is no file {argument}. Pass a spec's path, or describe the op with flags: "
                f"`opgen new-op {argument} --forward FORMULA`."
            )
    return [Source.read(Path(argument), argument) for argument in arguments]
