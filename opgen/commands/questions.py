"""What `opgen new-op` asks on a terminal, when it is given no spec."""

from __future__ import annotations

from typing import Any

import typer

from opgen.commands.draft import AXES, LABEL, default_keys, default_signature
from opgen.errors import OpgenError, SpecError
from opgen.spec.code import Code
from opgen.spec.schema import FAMILIES
from opgen.spec.signature import NAME
from opgen.spec.source import Source
from opgen.tree import Tree


def ask(tree: Tree) -> tuple[str, dict[str, Any]]:
    """The op's name, and the keys of its spec."""

    def answer(question: str, default: str | None = "") -> str:
        return str(typer.prompt(question, default=default, show_default=bool(default))).strip()

    def formula(question: str, default: str | None) -> str:
        while True:
            text = answer(question, default)
            try:
                Code.parse(Source(LABEL, text), "formula", text)
            except SpecError as error:
                typer.echo(error.message)
            else:
                return text

    while not NAME.fullmatch(name := answer("Name", None)):
        typer.echo("Use lower-case ASCII letters, digits and underscores.")
    while (family := answer(f"Family ({', '.join(FAMILIES)})", FAMILIES[0])) not in FAMILIES:
        typer.echo("Choose one of those.")
    if family == "loops":
        raise OpgenError(
            "loops take several lines, so write the spec in a file. See docs/loops.md."
        )
    keys = {} if family == FAMILIES[0] else {"family": family}
    if family in AXES:
        keys["forward"] = formula("Formula for each element", "x")
        keys["forward.combine"] = formula("Formula that combines lhs and rhs", "lhs + rhs")
    elif family != "custom":
        keys["forward"] = formula("Formula, such as x * sigmoid(x)", None)
    if family == "reduction":
        keys["forward.init"] = answer("Value for an empty axis (optional)")
        keys["forward.finish"] = answer("Last step, over acc and count (optional)")
    keys["signature"] = answer(
        "Signature", default_signature(name, family, keys.get("forward", ""))
    )
    keys["doc"] = answer("What it does, in one line", default_keys(name, keys)["doc"])
    categories = sorted({str(tree.category_of(each)) for each in tree.names()})
    typer.echo(f"The categories are {', '.join(categories)}. A new one makes its own files.")
    keys["category"] = answer("Category", "misc")
    keys["test.reference"] = answer("The same in NumPy, for the tests (optional)")
    return name, {key: value for key, value in keys.items() if value}
