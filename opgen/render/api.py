"""The context for an op's API function."""

from __future__ import annotations

import ast
from typing import Any

from opgen.formula import values as v
from opgen.formula.language import Vocabulary
from opgen.formula.setting import Setting
from opgen.formula.statements import translate_composite
from opgen.formula.values import MisuseError, SequenceValue, TensorValue, Value
from opgen.render import declarations
from opgen.render.checks import Checks, anchor_code, backend_code, dtype_name
from opgen.render.docstring import docstring
from opgen.spec.op import FORMULA_FAMILIES, Op
from opgen.spec.signature import Parameter, TensorType


def argument_values(op: Op) -> dict[str, Value]:
    return {parameter.name: v.value_of(parameter) for parameter in op.signature.parameters}


def api_context(vocabulary: Vocabulary, op: Op) -> dict[str, Any]:
    setting = Setting(vocabulary, op, backend_code(op), among_ops=True)
    checks = Checks(setting, argument_values(op))
    overloads, header = declarations.api_headers(op)
    lines = checks.lines()
    if op.family != "composite":
        lines.append(f"return {_finished(op, _wrapped(op, _kernel_call(op)))}")
    else:
        lines += _kernel_attempt(op) if op.in_trait else []
        lines += composite_body(setting).split("\n") if op.forward else []
    return {
        "op": op,
        "result_class": _result_class(op),
        "overloads": overloads,
        "header": header,
        "docstring": docstring(op),
        "lines": lines,
        "stub": op.family == "composite" and op.forward is None,
    }


def _result_class(op: Op) -> dict[str, Any] | None:
    if not op.spec.outputs:
        return None
    signature = next(s for s in op.overloads if s.result.form == "tuple")
    kinds = [declarations.kind_argument(signature, item) for item in signature.result.items]
    return {
        "name": declarations.result_class(op),
        "variables": list(dict.fromkeys(kind for kind in kinds if kind.endswith("T"))),
        "fields": list(zip(op.spec.outputs, kinds, strict=True)),
    }


def _primitive(parameter: Parameter) -> str:
    name = parameter.name
    if not isinstance(parameter.type, TensorType):
        return name
    code = f"[item.primitive for item in {name}]" if parameter.type.many else f"{name}.primitive"
    return f"None if {name} is None else {code}" if parameter.type.optional else code


def _kernel_call(op: Op) -> str:
    arguments = ", ".join(map(_primitive, op.kernel_signature.parameters))
    return f"{backend_code(op)}.{op.name}({arguments})"


def _wrapped(op: Op, primitives: str) -> str:
    anchor = anchor_code(op)
    if op.signature.result.form == "one":
        return f"{anchor}.wrap({primitives})" if anchor else f"wrap(backend, {primitives})"
    tensors = f"{anchor}.wrap_all({primitives})" if anchor else f"wrap_all(backend, {primitives})"
    return f"{declarations.result_class(op)}(*{tensors})" if op.spec.outputs else tensors


def _finished(op: Op, result: str) -> str:
    casts_result = op.family in FORMULA_FAMILIES and op.chooses_dtype and not op.cast_inputs
    return f"F.cast({result}, {dtype_name(op)})" if casts_result else result


def _kernel_attempt(op: Op) -> list[str]:
    return [
        f"if (from_kernel := {_kernel_call(op)}) is not None:",
        f"    return {_wrapped(op, 'from_kernel')}",
    ]


def composite_body(setting: Setting) -> str:
    op = setting.op
    assert op.forward is not None
    names = argument_values(op)
    may_be_inputs = _aliases_of_inputs(op)

    def fresh(code: ast.expr) -> ast.expr:
        """The result is a tensor of its own, so that `y[i] = v` cannot reach an input."""
        if isinstance(code, ast.IfExp):
            return ast.IfExp(code.test, fresh(code.body), fresh(code.orelse))
        if isinstance(code, ast.Tuple | ast.List):
            return ast.Tuple([fresh(item) for item in code.elts])
        if _aliased_name(code) in may_be_inputs:
            return ast.Call(ast.Attribute(code, "clone"), [], [])
        return code

    def finish(code: ast.expr, value: Value) -> ast.expr:
        _check_result(op, value)
        if isinstance(value, TensorValue):
            result = fresh(code)
            return result if op.spec.differentiable else _detached(op, result)
        return _as_tuple(
            op, fresh(code) if isinstance(code, ast.Tuple | ast.List | ast.IfExp) else code
        )

    return translate_composite(op.forward, setting, names, finish)


def _detached(op: Op, result: ast.expr) -> ast.expr:
    floats = any("Float" in item.kinds for item in op.signature.result.items)
    if not floats or not op.signature.inputs:
        return result
    return ast.Call(ast.Attribute(result, "detach"), [], [])


def _aliased_name(code: ast.expr) -> str | None:
    if isinstance(code, ast.Subscript):
        return f"{ast.unparse(code.value)}[]"
    return _as_in_spec(code.id) if isinstance(code, ast.Name) else None


def _as_in_spec(name: str) -> str:
    """Less what the Python adds to a reserved name, or to an argument's for mypy's sake."""
    return name.removesuffix("_").removeprefix("any_")


def _aliases_of_inputs(op: Op) -> set[str | None]:
    """The names, and `name[]` for the items of lists, that may hold an input itself."""
    assert op.forward is not None
    found: set[str | None] = {
        f"{p.name}[]" if p.tensor.many else _as_in_spec(p.name) for p in op.signature.inputs
    }
    for statement in op.forward.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                if isinstance(target, ast.Name) and _may_be(node.value, found):
                    found.add(_aliased_name(target))
    return found


def _may_be(code: ast.expr, aliases: set[str | None]) -> bool:
    if isinstance(code, ast.IfExp):
        return _may_be(code.body, aliases) or _may_be(code.orelse, aliases)
    return _aliased_name(code) in aliases


def _as_tuple(op: Op, code: ast.expr) -> ast.expr:
    if isinstance(code, ast.IfExp):
        return ast.IfExp(code.test, _as_tuple(op, code.body), _as_tuple(op, code.orelse))
    if op.spec.outputs:
        items: list[ast.expr] = code.elts if isinstance(code, ast.Tuple) else [ast.Starred(code)]
        return ast.Call(ast.Name(declarations.result_class(op)), items, [])
    if isinstance(code, ast.ListComp):
        code = ast.GeneratorExp(code.elt, code.generators)
    elif isinstance(code, ast.Tuple | ast.Call) or op.signature.result.form != "many":
        return code
    return ast.Call(ast.Name("tuple"), [code], [])


def _check_result(op: Op, value: Value) -> None:
    for signature in op.overloads:
        result = signature.result
        if result.form == "one":
            if isinstance(value, TensorValue) and value.kinds & result.items[0].kinds:
                return
        elif isinstance(value, SequenceValue) and v.holds_tensor(value):
            if result.form == "many" or len(value.items or result.items) == len(result.items):
                return
    got = "no tensor" if not v.holds_tensor(value) else "several tensors"
    got = TensorType(value.kinds).label if isinstance(value, TensorValue) else got
    raise MisuseError(f"this gives {got}, which is not the signature's result. Change either.")
