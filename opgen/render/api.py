"""The context for an op's API function."""

from __future__ import annotations

from typing import Any

from opgen.formula.setting import Setting
from opgen.render import declarations, sizes
from opgen.render.checks import Checks, anchor_code, backend_code, casts_as_it_folds, dtype_name
from opgen.render.compiled import gets_rows
from opgen.render.composite import composite_body
from opgen.render.docstring import docstring
from opgen.render.row_entry import entry_lines
from opgen.render.widening import widen
from opgen.spec.op import FORMULA_FAMILIES, Op
from opgen.spec.signature import Parameter, TensorType
from opgen.tree import Tree


def api_context(vocabulary: Tree, op: Op) -> dict[str, Any]:
    setting = Setting(
        vocabulary, op, backend_code(op), sizes.locals_for(vocabulary, op), among_ops=True
    )
    overloads, header = declarations.api_headers(op)
    lines = Checks(setting).lines()
    if casts_as_it_folds(op):
        x, dtype = op.cast_inputs[0].name, dtype_name(op)
        arguments = ", ".join([dtype, f'"{op.qualified_name}"', *op.kernel_signature.by_name])
        lines += [f"if {x}.dtype != {dtype}:", f"    return fold_as({arguments})"]
    if op.family != "composite":
        lines.append(f"return {_finished(op, _wrapped(op, _kernel_call(op)))}")
    else:
        if any(gets_rows(vocabulary, op, backend) for backend in vocabulary.backends):
            lines += entry_lines(setting)
        lines += _kernel_attempt(op) if op.in_trait else []
        lines += widen(setting)
        lines += composite_body(setting).split("\n") if op.forward else []
    return {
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
    own = f'.ops_of("{op.package}")' * bool(op.package)
    return f"{backend_code(op)}{own}.{op.name}({arguments})"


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
