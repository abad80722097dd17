"""Comparing an `[onnx]` table with the operator's schemas in the installed onnx package."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from onnx import __version__, defs, helper

from opgen.errors import suggestion
from opgen.spec.op import Op

OLDEST_OPSET = 7  # that `framework.onnx` loads


@cache
def histories() -> dict[tuple[str, str], list[defs.OpSchema]]:
    """Each operator's schemas, oldest first, by domain and name."""
    found = defaultdict(list)
    for schema in sorted(defs.get_all_schemas_with_history(), key=lambda each: each.since_version):
        found[schema.domain, schema.name].append(schema)
    return dict(found)


def no_such_operator(domain: str, name: str, otherwise: str) -> str:
    known = {each.lower(): each for where, each in histories() if where == domain}
    close = suggestion(known.get(name.lower().replace("_", ""), name), known.values(), otherwise)
    return f"onnx {__version__} has no operator {name!r}.{close}"


def served(operator: tuple[str, str], since: int) -> list[defs.OpSchema]:
    """The schemas of the nodes that a processor gets, if it serves from opset `since`."""
    first, history = max(since, 1 if operator[0] else OLDEST_OPSET), histories()[operator]
    older = [schema for schema in history if schema.since_version <= first]
    return [*older[-1:], *history[len(older) :]]


def default_of(schema: defs.OpSchema, attribute: str) -> object:
    declared = schema.attributes.get(attribute)
    if declared is None or not declared.default_value.type:
        return None
    value = helper.get_attribute_value(declared.default_value)
    return value.decode() if isinstance(value, bytes) else value


def last_change(schemas: list[defs.OpSchema], attribute: str) -> int | None:
    """The opset at which an attribute's default last changed, as it does along with its meaning."""
    values = [(s.since_version, default_of(s, attribute)) for s in schemas]
    values = [(opset, value) for opset, value in values if value is not None]
    pairs = zip(values, values[1:], strict=False)
    return max((opset for (_, old), (opset, new) in pairs if old != new), default=None)


def check_against_schema(op: Op) -> None:
    table, error = op.spec.onnx, op.source.error
    assert table is not None
    if table.operator not in histories():
        if any(domain == table.operator[0] for domain, _ in histories()):
            own = 'An operator of your own needs a domain, such as `onnx.domain = "com.example"`.'
            raise error("onnx.op", no_such_operator(*table.operator, own))
        return
    schemas = served(table.operator, table.since)
    names = {name for s in schemas for name in (*s.attributes, *(each.name for each in s.inputs))}
    for ours, theirs in table.attrs.items():
        if theirs not in names:
            hint = suggestion(theirs, names, f"It has {', '.join(sorted(names))}.")
            raise error(f"onnx.attrs.{ours}", f"{table.op} has nothing named {theirs!r}.{hint}")
        if opset := last_change(schemas, theirs):
            raise error(
                "onnx",
                f"{table.op} changed at opset {opset}, where {theirs} got another default. Add "
                f"`since = {opset}`; a hand-written processor can serve the opsets before it.",
            )
    _check_inputs(op, schemas[-1])


def _check_inputs(op: Op, schema: defs.OpSchema) -> None:
    assert op.spec.onnx is not None
    theirs = [each for each in schema.inputs if each.name not in op.spec.onnx.attrs.values()]
    ours, options = op.signature.inputs, defs.OpSchema.FormalParameterOption
    if any(each.option == options.Variadic for each in theirs) or any(p.tensor.many for p in ours):
        return
    needed = sum(each.option == options.Single for each in theirs)
    if needed > len(ours) or sum(not p.type.optional for p in ours) > len(theirs):
        raise op.source.error(
            "onnx",
            f"{schema.name} takes ({', '.join(each.name for each in theirs)}), and the op the "
            f"tensors ({', '.join(p.name for p in ours)}). `onnx.attrs` can map an input to one "
            "of the op's attributes.",
        )
