"""The context for an op's ONNX processor, which passes a node's inputs and attributes to the op."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from opgen.render.templates import python_literal
from opgen.spec.op import Op
from opgen.spec.signature import FLOATS, INTS, KINDS, Parameter

_OWN_NAMES = ("mapping", "node")


def processor_context(op: Op) -> dict[str, Any]:
    table, signature = op.spec.onnx, op.signature
    assert table is not None
    mapped = [p for p in signature.attributes if p.name in table.attrs]
    keywords = {p.name: _local(op, p) for p in mapped}
    tensors = {p.name: _local(op, p) for p in signature.inputs}
    tensors |= {p.name: f"[*{tensors[p.name]}]" for p in signature.inputs if p.tensor.many}
    axes = next((p.name for p in mapped if p.attribute.only == "Dims"), None)
    context: dict[str, Any] = {
        "table": table,
        "parameters": ["node: Node", *(_parameter(op, p) for p in signature.inputs)],
        "result": "Value" if signature.result.form == "one" else "list[Value]",
        "kinds": dict(_kinds(op)),
        "readings": {keywords[p.name]: _reading(p, table.attrs[p.name]) for p in mapped},
        "call": _call(op, tensors, keywords),
        "unreduced": None,
    }
    if axes and (op.family == "reduction" or "keepdim" in signature.by_name):
        # Reducing a new axis of size 1 leaves the op's other steps, as ONNX wants.
        lifted = {
            p.name: tensors[p.name] if p.tensor.many else _lifted(p, tensors[p.name])
            for p in signature.inputs
        }
        fixed = {axes: "-1"} | ({"keepdim": "False"} if "keepdim" in signature.by_name else {})
        context |= {"axes": keywords[axes], "unreduced": _call(op, lifted, keywords | fixed)}
    return context


def _local(op: Op, parameter: Parameter) -> str:
    name = parameter.name
    while name in _OWN_NAMES or (name != parameter.name and name in op.signature.by_name):
        name += "_"
    return name


def _parameter(op: Op, parameter: Parameter) -> str:
    declared = parameter.tensor
    optional = " | None" if declared.optional and not declared.many else ""
    return f"{'*' * declared.many}{_local(op, parameter)}: Value{optional}"


def _lifted(parameter: Parameter, name: str) -> str:
    code = f"fw.unsqueeze({name}, -1)"
    return f"None if {name} is None else {code}" if parameter.type.optional else code


def _kinds(op: Op) -> Iterator[tuple[str, list[str]]]:
    """The inputs of each group that leaves a kind out."""
    narrow = [p for p in op.signature.inputs if len(p.tensor.kinds) < len(KINDS)]
    for group in dict.fromkeys(p.tensor.group for p in narrow):
        yield (
            group,
            ["*" * p.tensor.many + _local(op, p) for p in narrow if p.tensor.group == group],
        )


def _reading(parameter: Parameter, theirs: str) -> str:
    """The call of `framework.onnx.mapping` that gives an attribute its value."""
    declared, arguments = parameter.attribute, ["node", python_literal(theirs)]
    reader = {"bool": "flag", "DType": "dtype", "Dims": "axes"}.get(declared.only or "", "single")
    if not {INTS, FLOATS}.isdisjoint(declared.options):
        reader = "several"
    elif declared.literals and not declared.options:
        reader = "choice"
        arguments.append(python_literal(list(declared.literals)))
    if not parameter.required and reader != "axes":
        arguments.append(f"default={python_literal(parameter.default)}")
    return f"mapping.{reader}({', '.join(arguments)})"


def _call(op: Op, tensors: dict[str, str], keywords: dict[str, str]) -> str:
    """Tensors go by position until an attribute comes between them."""
    arguments, positional = [], True
    for parameter in op.signature.parameters:
        name = parameter.name
        positional &= name in tensors and not parameter.keyword_only
        if code := tensors.get(name, keywords.get(name)):
            arguments.append(code if positional else f"{name}={code}")
    call, result = f"fw.{op.name}({', '.join(arguments)})", op.signature.result
    if result.form != "one":
        count = "len(node.outputs)" if result.form == "many" else len(result.items)
        return f"{call}.unpack({count})"
    return f"mapping.in_onnx_dtype(node, {call})" if op.dtype else call
