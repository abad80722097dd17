"""The values of the `[test]` table, as the harness takes them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from decimal import Decimal

from opgen.spec.op import Op
from opgen.spec.signature import (
    AXIS_TYPES,
    BOOL,
    FLOAT,
    INT,
    KIND_OF_NUMBER,
    AttributeType,
    Parameter,
)


def kind_of_data(data: object) -> str | None:
    """The widest kind in nested lists; None if they are empty, "other" if they hold other things."""
    if not isinstance(data, list):
        return KIND_OF_NUMBER.get(type(data), "other")
    found = {kind_of_data(item) for item in data}
    return next((kind for kind in ("other", FLOAT, INT, BOOL) if kind in found), None)


def rounding_of(data: object) -> float:
    """How far off values may be that look rounded: 0.0123, 0.991 and 20.09, but not 0.05."""
    if isinstance(data, list | dict):
        items = data.values() if isinstance(data, dict) else data
        return max(map(rounding_of, items), default=0.0)
    if not isinstance(data, float) or not math.isfinite(data) or (data * 4096).is_integer():
        return 0.0
    _, digits, exponent = Decimal(repr(data)).as_tuple()
    decimals = -int(exponent)
    rounded = decimals >= 4 or (decimals >= 2 and decimals + len(digits) >= 6)
    return float(f"1e-{decimals}") if rounded and decimals <= 9 else 0.0


def attribute_value(parameter: Parameter, value: object) -> object:
    """TOML has neither None nor tuples: it gives "None" and lists."""
    if value == "None" and parameter.attribute.accepts(None):
        return None
    return tuple(map(_item, value)) if isinstance(value, list) else value


def _item(value: object) -> object:
    return tuple(value) if isinstance(value, list) else None if value == "None" else value


def as_arguments(op: Op, given: Mapping[str, object]) -> dict[str, object]:
    by_name = op.signature.by_name
    return {
        name: attribute_value(by_name[name], value)
        if isinstance(by_name[name].type, AttributeType)
        else value
        for name, value in given.items()
    }


def needed_attributes(op: Op) -> list[Parameter]:
    """Those that a test must give: they have no default, and the harness cannot choose them."""
    axes = op.signature.attributes_of(*AXIS_TYPES)
    return [p for p in op.signature.attributes if p.required and p not in axes]


def attribute_sets(op: Op) -> list[dict[str, object]]:
    """`test.attrs`; an attribute that has no default and is left out comes from the first example."""
    test = op.spec.test
    example = test.examples[0].inputs if test.examples else {}
    base = {p.name: example[p.name] for p in needed_attributes(op) if p.name in example}
    return [as_arguments(op, base | values) for values in test.attrs or [{}]]


def attribute_variations(op: Op) -> dict[str, list[object]]:
    """Other values for the attributes that `test.attrs` never mentions, so that none is ignored."""
    mentioned = {name for values in op.spec.test.attrs for name in values}
    sets = attribute_sets(op)
    variations: dict[str, list[object]] = {}
    for parameter in op.signature.attributes:
        declared, usual = parameter.attribute, sets[0].get(parameter.name, parameter.default)
        if parameter.name in mentioned or parameter.name == "keepdim":
            continue
        others: list[object] = [value for value in declared.literals if value != usual]
        if declared.only == "bool":
            others = [not usual]
        elif declared.only == "float" and isinstance(usual, int | float | None):
            others = [usual * 0.75 if usual and math.isfinite(usual) else 0.25]
        elif declared.only in ("int", "Scalar") and type(usual) is int:
            others = [usual + 1]
        if others:
            variations[parameter.name] = others
    return variations
