"""`opgen new-op --from-onnx`: a spec drafted from an operator's schema, function body and cases."""

from __future__ import annotations

import contextlib
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import tomlkit
from onnx import defs

from opgen.commands.draft import LABEL
from opgen.errors import OpgenError, SpecError
from opgen.onnx import arguments as a
from opgen.onnx.body import NoFormulaError, Wording, formula_of
from opgen.onnx.claims import Claim, claims_in
from opgen.onnx.examples import cases_of, examples_of
from opgen.onnx.installed import histories, last_change, no_such_operator, served
from opgen.render.renderer import Renderer
from opgen.sites import sites_of
from opgen.spec.op import parse_op
from opgen.spec.signature import FLOAT, INT
from opgen.spec.source import Source
from opgen.tree import Tree
from opgen.validate import validate


def draft_from_onnx(tree: Tree, operator: str, name: str | None, update: bool) -> tuple[str, str]:
    """The op's name, and its spec. The `doc` is empty, which `new-op` refuses until it is written."""
    schema, wording = _schema(operator), tree.config("templates/onnx.toml", Wording)
    arguments = a.arguments_of(schema, wording.arguments, tree.reserved)
    draft = _Draft(schema, name or a.snake_case(schema.name), arguments, a.result_of(schema))
    cases = cases_of(schema)
    # A schema names the values of a string only in its prose, but the cases try each of them.
    choices = {
        each.theirs: sorted(
            {each.default, *(c.given.get(each.theirs, each.default) for c in cases)}
        )
        for each in arguments
        if each.type == "str" and isinstance(each.default, str)
    }
    try:
        formula = formula_of(tree, wording, schema, arguments, choices)
        draft = _with_formula(tree, draft, formula, choices)
    except NoFormulaError as error:
        draft = replace(draft, note=f"Write `forward`. {schema.name} gives none, as {error}.")
    several, elementwise = draft.result.startswith("tuple"), draft.family == "elementwise"
    examples = examples_of(cases, draft.arguments, several, elementwise)
    lines = [*draft.head(""), *_onnx_table(tree, draft, update), *_example_tables(examples), ""]
    return draft.name, "\n".join(lines)


def _schema(operator: str) -> defs.OpSchema:
    domain, _, name = operator.rpartition(".")
    domain = "" if domain == "ai.onnx" else domain
    keys = sorted(key for key in histories() if key[1] == name and domain in ("", key[0]))
    if not keys:
        own = "For one of your own, write a spec whose [onnx] table has a `domain`."
        raise OpgenError(no_such_operator(domain, name, own))
    return histories()[keys[0]][-1]


@dataclass(frozen=True)
class _Draft:
    schema: defs.OpSchema
    name: str
    arguments: Sequence[a.Argument]
    result: str
    family: str = "composite"
    formula: str = ""
    note: str = ""

    def head(self, doc: str) -> Iterator[str]:
        yield f"signature = {_string(a.signature_of(self.name, [*self.arguments], self.result))}"
        yield f"doc = {_string(doc)}"
        if self.family != "elementwise":
            yield f'family = "{self.family}"'
        if self.formula:
            yield f"forward = {_string(self.formula)}"
        yield from _comment(self.note)


def _with_formula(tree: Tree, draft: _Draft, formula: str, choices: dict[str, Any]) -> _Draft:
    """The first reading that generates: as wide in its kinds as ONNX, or else for Float alone."""
    arguments = [
        replace(each, type=f"Literal{choices[each.theirs]}".replace("'", '"'))
        if each.theirs in choices
        else each
        for each in draft.arguments
    ]
    floats = [replace(each, kinds=(FLOAT,)) if FLOAT in each.kinds else each for each in arguments]
    readings = [(floats, a.result_of(draft.schema, without=INT))]
    if _suits_int(tree, arguments, formula):
        readings.insert(0, (arguments, draft.result))
    for family in ("elementwise", "composite"):
        for typed, result in readings:
            reading = replace(draft, arguments=typed, result=result, family=family, formula=formula)
            with contextlib.suppress(SpecError):
                _try_out(tree, reading)
                return reading
    raise NoFormulaError("its function body is more than a formula can say")


def _suits_int(tree: Tree, arguments: Sequence[a.Argument], formula: str) -> bool:
    """ONNX casts where it needs to, and our kinds never mix."""
    called = filter(None, map(tree.find, re.findall(r"(\w+)\(", formula)))
    if any(all(INT not in p.tensor.kinds for p in op.signature.inputs) for op in called):
        return False
    return "/" not in formula and all(each.type != "float" for each in arguments)


def _try_out(tree: Tree, draft: _Draft) -> None:
    """Under a name that no op has, since the formula may call the op that has the draft's."""
    trial = replace(draft, name=a.free_name("drafted", tree.names()))
    op, renderer = parse_op(Source(LABEL, "\n".join(trial.head("A draft.")))), Renderer(tree)
    tree.add(op)
    try:
        validate(tree, op)
        for site in sites_of(tree).values():
            if site.applies(op):
                renderer.piece(site, op)
    finally:
        tree.drop(op.name)


def _onnx_table(tree: Tree, draft: _Draft, update: bool) -> Iterator[str]:
    """Commented out if the operator has a processor, so that the draft generates all the same."""
    schema, operator = draft.schema, (draft.schema.domain, draft.schema.name)
    attrs = {each.name: each.theirs for each in draft.arguments if not each.kinds}
    changes = (last_change(served(operator, 1), theirs) for theirs in attrs.values())
    since = max([1, *filter(None, changes)])
    lines = ["[onnx]", f'op = "{schema.name}"']
    lines += [f'domain = "{schema.domain}"'] * bool(schema.domain)
    lines += [f"since = {since}"] * (since > 1)
    lines += [f"attrs = {_inline(attrs)}"] * bool(attrs)
    yield ""
    if rival := Claim(operator, since, draft.name if update else LABEL, LABEL, 1).rival(
        claims_in(tree)
    ):
        yield from _comment(f"{rival.problem} To use this op instead, remove that and add:")
        lines = [f"# {line}" for line in lines]
    yield from lines


def _example_tables(examples: list[dict[str, Any]]) -> Iterator[str]:
    for example in examples:
        yield from ("", "[[test.examples]]")
        yield from (f"{key} = {_inline(value)}" for key, value in example.items())
    if not examples:
        yield ""
        yield from _comment("ONNX has no small case. Add `test.reference` or `test.examples`.")


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, 98)]


def _string(text: str) -> str:
    if "\n" in text:
        return f'"""\n{text}\n"""'
    return tomlkit.string(text, literal='"' in text and "'" not in text).as_string()


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_inline(item)}' for key, item in value.items())} }}"
    return str(tomlkit.item(value).as_string())
