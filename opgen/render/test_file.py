"""The context for an op's test file, which hands the spec's test table to `framework.testing`."""

from __future__ import annotations

from typing import Any

from opgen.formula.analysis import is_surrogate, seams
from opgen.formula.language import Vocabulary
from opgen.formula.setting import Setting
from opgen.formula.statements import translate_body, translate_plain
from opgen.formula.unparse import unparse
from opgen.formula.values import TensorValue, arguments_of
from opgen.kernel.composites import has_rows
from opgen.render.reference import reference_body, torch_inputs
from opgen.render.templates import python_literal
from opgen.spec import test_values
from opgen.spec.op import Op
from opgen.spec.signature import AXIS_TYPES, Parameter


def test_context(vocabulary: Vocabulary, op: Op) -> dict[str, Any]:
    test, signature = op.spec.test, op.signature
    setting, known = Setting(vocabulary, op), arguments_of(op.signature)
    functions: dict[str, str] = {}
    if test.reference:
        functions["reference"] = reference_body(op, "test.reference", test.reference)
    for name, text in test.prepare.items():
        functions[f"prepare_{name}"] = reference_body(op, f"test.prepare.{name}", text)
    if op.dtype:
        functions["result_dtype"] = f"return {unparse(translate_plain(op.dtype, setting, known))}"
    seam_names = []
    for number, code in enumerate(seams(vocabulary, op) if op.family == "elementwise" else [], 1):
        seam_names.append(f"seam_{number}")
        functions[seam_names[-1]] = str(translate_body(code, setting, known))
    results = [s.result for s in op.overloads]
    result_shapes = [item.shape and str(item.shape) for item in signature.result.items]
    parts = _parts_of(vocabulary, op)
    options: dict[str, object] = {
        "outputs": op.spec.outputs * (op.family == "loops"),
        "results": [item.group for item in signature.result.items],
        "result_shapes": result_shapes if any(each is not None for each in result_shapes) else [],
        "axes": {p.name: p.attribute.only for p in signature.attributes_of(*AXIS_TYPES)},
        "dtype_argument": op.dtype_argument and op.dtype_argument.name,
        "several": any(result.form != "one" for result in results),
        "attrs": [values for values in test_values.attribute_sets(op) if values or test.attrs[1:]],
        "variations": test_values.attribute_variations(op),
        "shapes": test.shapes,
        "large": test.large,
        "constant": list(op.constant_inputs),
        "first_order_only": not op.spec.second_order,
        "first_order_parts": any(not each.spec.second_order for each in parts),
        "loop_parts": any(each.family == "loops" for each in parts),
        "surrogate": is_surrogate(vocabulary, op),
        "uses_epsilon": _uses_epsilon(vocabulary, op),
        "torch_reference": torch_inputs(functions.get("reference", "")),
        "random": op.spec.random,
        "pending": op.spec.pending,
        "by_rows": op.family == "composite" and has_rows(vocabulary, op),
    }
    return {
        "body": op.forward.text if op.forward and op.family == "loops" else "",
        "parameters": list(signature.by_name),
        "functions": functions,
        "inputs": {parameter.name: _input(op, parameter) for parameter in signature.inputs},
        "options": {name: value for name, value in options.items() if value},
        "differentiable": [p.name for p in op.differentiable_inputs],
        "seams": seam_names,
        "combine": _combine(setting, op),
        "examples": [
            (
                test_values.as_arguments(op, example.inputs),
                example,
                test_values.rounding_of([example.expect, example.grad]),
            )
            for example in test.examples
        ],
        "skeleton": not test.reference and not test.examples,
    }


def _parts_of(vocabulary: Vocabulary, op: Op) -> list[Op]:
    """A composite with no rule of its own has the derivatives of the ops that it calls, and their cost."""
    if op.has_rule or op.forward is None:
        return []
    return [*filter(None, map(vocabulary.find, op.forward.callees - {op.name}))]


def _uses_epsilon(vocabulary: Vocabulary, op: Op) -> bool:
    """Whether its formula asks for `epsilon(dtype)`, or that of an op which it calls."""

    def called(each: Op) -> set[str]:
        return {
            name for code in (each.forward, *each.fold.values()) if code for name in code.callees
        }

    callees = filter(None, map(vocabulary.find, called(op)))
    return any("epsilon" in called(each) for each in (op, *callees))


def _input(op: Op, parameter: Parameter) -> str:
    declared, name, test = parameter.tensor, parameter.name, op.spec.test
    arguments = [python_literal(declared.group)]
    arguments += [f"{flag}=True" for flag in ("many", "optional") if getattr(declared, flag)]
    if declared.shape:
        arguments.append(f"shape={python_literal(str(declared.shape))}")
    if name in test.domain:
        arguments.append(f"domain={python_literal(test.domain[name])}")
    if name in test.prepare:
        arguments.append(f"prepare=prepare_{name}")
    return f"testing.Input({', '.join(arguments)})"


def _combine(setting: Setting, op: Op) -> dict[str, str]:
    """A fold's `map` and `combine` over tensors, to test that the order of combining is free."""
    if "combine" not in op.fold:
        return {}
    names = arguments_of(op.signature) | {"lhs": TensorValue(), "rhs": TensorValue()}
    return {
        part: str(translate_body(op.fold[part], setting, names))
        for part in ("map", "combine")
        if part in op.fold
    }
