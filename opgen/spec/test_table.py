"""The `[test]` table: whether it fits the signature, and its values as the harness takes them."""

from __future__ import annotations

import ast
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from opgen.errors import suggestion
from opgen.spec.code import Code
from opgen.spec.op import Op
from opgen.spec.signature import AXIS_TYPES, BOOL, FLOAT, INT, AttributeType, Parameter

LIBRARIES = ("math", "np", "scipy")
CONSTANTS = ("inf", "nan", "pi")
_BUILTINS = frozenset(
    "abs all any bool dict divmod enumerate float int isinstance len list map max min pow range "
    "reversed round set slice sorted str sum tuple zip".split()
)
_STATEMENTS = (
    *(ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.If, ast.For, ast.While),
    *(ast.FunctionDef, ast.Continue, ast.Break),
)


def check_test_table(op: Op) -> None:
    test = op.spec.test
    inputs = [parameter.name for parameter in op.signature.inputs]
    attributes = [parameter.name for parameter in op.signature.attributes]
    for name, (low, high) in test.domain.items():
        _check_key(op, "test.domain", name, inputs, "tensor input")
        if not (low <= high and low != math.inf and high != -math.inf):
            raise op.source.error(f"test.domain.{name}", "must be [low, high], in that order.")
    for name in test.prepare:
        _check_key(op, "test.prepare", name, inputs, "tensor input")
    for values in test.attrs:
        for name, value in values.items():
            _check_key(op, "test.attrs", name, attributes, "attribute")
            _check_attribute(op, "test.attrs", op.signature.by_name[name], value)
    for key, sets in (("test.shapes", test.shapes), ("test.large", test.large)):
        for shapes in sets:
            _check_shapes(op, key, shapes)
    for index in range(len(test.examples)):
        _check_example(op, index)
    if test.surrogate and not any(example.grad for example in test.examples):
        raise op.source.error("test.surrogate", "needs an example with `grad` to test it. Add one.")
    if test.reference or test.examples:
        for values in attribute_sets(op):
            for parameter in _needed_attributes(op):
                if parameter.name not in values:
                    raise op.source.error(
                        "test.attrs",
                        f"tests need a value for {parameter.name}. Add it to each set.",
                    )


def _check_key(op: Op, key: str, name: str, known: list[str], what: str) -> None:
    if name not in known:
        hint = suggestion(name, known, f"It has {', '.join(known) or 'none'}.")
        raise op.source.error(f"{key}.{name}", f"the op has no {what} {name!r}.{hint}")


def _check_attribute(op: Op, key: str, parameter: Parameter, value: object) -> None:
    if not parameter.attribute.accepts(attribute_value(parameter, value)):
        raise op.source.error(key, f"{parameter.name} must be {parameter.type}, not {value!r}.")


def _check_shapes(op: Op, key: str, shapes: Mapping[str, list[Any]]) -> None:
    for name, shape in shapes.items():
        _check_key(op, key, name, [p.name for p in op.signature.inputs], "tensor input")
        many = op.signature.by_name[name].tensor.many
        if any(isinstance(item, list) != many for item in shape):
            form = "a list of shapes, as [[2, 3], [1, 3]]" if many else "a shape, as [2, 3]"
            raise op.source.error(key, f"{name} needs {form}.")
    for parameter in op.signature.inputs:
        if not parameter.type.optional and parameter.name not in shapes:
            raise op.source.error(key, f"each set needs a shape for {parameter.name}.")


def _check_example(op: Op, index: int) -> None:
    example, key = op.spec.test.examples[index], f"test.examples[{index}]"
    for name, value in example.inputs.items():
        _check_key(op, f"{key}.inputs", name, list(op.signature.by_name), "argument")
        parameter = op.signature.by_name[name]
        if isinstance(parameter.type, AttributeType):
            _check_attribute(op, f"{key}.inputs", parameter, value)
            continue
        kind = kind_of_data(value)
        allowed = {None, *parameter.type.kinds, *([INT] if FLOAT in parameter.type.kinds else [])}
        if kind not in allowed or (parameter.type.many and not isinstance(value, list)):
            wanted = parameter.type.label
            raise op.source.error(f"{key}.inputs", f"{name} needs {wanted} data, in nested lists.")
    for parameter in op.signature.parameters:
        if parameter.required and parameter.name not in example.inputs:
            raise op.source.error(f"{key}.inputs", f"needs a value for {parameter.name}.")
    if kind_of_data(example.expect) == "other":
        raise op.source.error(f"{key}.expect", "needs numbers or bools, in nested lists.")
    for name, value in example.grad.items():
        known = [parameter.name for parameter in op.differentiable_inputs]
        _check_key(op, f"{key}.grad", name, known, "differentiable input")
        if kind_of_data(value) == "other":
            raise op.source.error(f"{key}.grad", "needs numbers, in nested lists.")


def sampled_range(low: float, high: float) -> tuple[float, float]:
    """A domain with an infinite end is sampled as widely as the default one."""
    if math.isinf(low):
        low = min(high - 8, -4) if math.isfinite(high) else -4
    return low, high if math.isfinite(high) else max(low + 8, 4)


def kind_of_data(data: object) -> str | None:
    """The widest kind in nested lists; None if they are empty, "other" if they hold other things."""
    if not isinstance(data, list):
        return {float: FLOAT, int: INT, bool: BOOL}.get(type(data), "other")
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
    return tuple(value) if isinstance(value, list) else value


def argument_values(op: Op, given: Mapping[str, object]) -> dict[str, object]:
    by_name = op.signature.by_name
    return {
        name: attribute_value(by_name[name], value)
        if isinstance(by_name[name].type, AttributeType)
        else value
        for name, value in given.items()
    }


def _needed_attributes(op: Op) -> list[Parameter]:
    axes = op.signature.attributes_of(*AXIS_TYPES)
    return [p for p in op.signature.attributes if p.required and p not in axes]


def attribute_sets(op: Op) -> list[dict[str, object]]:
    """`test.attrs`; an attribute that has no default and is left out comes from the first example."""
    test = op.spec.test
    example = test.examples[0].inputs if test.examples else {}
    base = {p.name: example[p.name] for p in _needed_attributes(op) if p.name in example}
    return [argument_values(op, base | values) for values in test.attrs or [{}]]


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


def parse_reference(op: Op, key: str, text: str) -> Code:
    """Code over NumPy and SciPy that only tests run. Every name in it must be known."""
    code = Code.parse(op.source, key, text)
    nodes = [node for statement in code.body for node in ast.walk(statement)]
    known = {*op.signature.by_name, *LIBRARIES, *CONSTANTS, *_BUILTINS}
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            known.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.arg):
            known.add(node.name if isinstance(node, ast.FunctionDef) else node.arg)
    for node in nodes:
        if isinstance(node, ast.stmt) and not isinstance(node, _STATEMENTS):
            raise code.error(node, "this statement is not allowed; `np` and `scipy` are imported.")
        if isinstance(node, ast.Await | ast.Yield | ast.YieldFrom):
            raise code.error(node, "this is not allowed in a reference.")
        if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            raise code.error(node, "a reference may not use private attributes.")
        if isinstance(node, ast.Name) and node.id not in known:
            hint = suggestion(node.id, known, f"A reference cannot call ops: try np.{node.id}.")
            raise code.error(node, f"there is no name {node.id!r}.{hint}")
    if not isinstance(code.body[-1], ast.Expr | ast.Return):
        raise code.error(code.body[-1], "must end with its result, as a bare expression.")
    return code
