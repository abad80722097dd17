"""The `[onnx]` table: whether it fits the signature."""

from __future__ import annotations

import re

from opgen.errors import suggestion
from opgen.spec.op import Op

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")
_DOMAIN = re.compile(r"[A-Za-z0-9_.-]{0,100}")
_BY_HAND = "Write its processor by hand, in framework/onnx/processors/."


def check_onnx_table(op: Op) -> None:
    table, signature, error = op.spec.onnx, op.signature, op.source.error
    if table is None:
        return
    if not _NAME.fullmatch(table.op):
        remedy = 'Write it as ONNX does, as in "LeakyRelu"; a domain goes in `onnx.domain`.'
        raise error("onnx.op", f"{table.op[:70]!r} cannot name an operator. {remedy}")
    if not _DOMAIN.fullmatch(table.domain):
        raise error("onnx.domain", 'must be a dotted name, such as "com.example".')
    if op.private:
        raise error("onnx", "converted models call the op by name, so it cannot be private.")
    if signature.result.form == "mixed":
        raise error("onnx", f"the op's results differ by overload. {_BY_HAND}")
    if any(parameter.tensor.many for parameter in signature.inputs[:-1]):
        raise error("onnx", f"only the last of a node's inputs can be a list. {_BY_HAND}")
    _check_attributes(op, table.attrs)


def _check_attributes(op: Op, mapped: dict[str, str]) -> None:
    names, error = [parameter.name for parameter in op.signature.attributes], op.source.error
    for ours, theirs in mapped.items():
        if ours not in names:
            hint = suggestion(ours, names, f"It has {', '.join(names) or 'none'}.")
            if theirs in names:
                hint = f' Ours comes first: `{theirs} = "{ours}"`.'
            elif ours in op.signature.by_name:
                hint = " Tensors are the node's inputs, in order, and need no entry."
            raise error(f"onnx.attrs.{ours}", f"the op has no attribute {ours!r}.{hint}")
        if not _NAME.fullmatch(theirs):
            raise error(f"onnx.attrs.{ours}", f"{theirs[:70]!r} cannot name an ONNX attribute.")
    for parameter in op.signature.attributes:
        if parameter.required and not parameter.variadic and parameter.name not in mapped:
            message = f'{parameter.name} has no default. Add `{parameter.name} = "its ONNX name"`.'
            raise error("onnx.attrs", message)
