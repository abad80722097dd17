"""An operator's inputs, attributes and outputs, as the signature of an op."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from onnx import defs

from opgen.errors import OpgenError
from opgen.onnx.installed import default_of
from opgen.render.templates import python_literal
from opgen.spec.signature import BOOL, FLOAT, FLOATS, INT, INTS, KINDS

_OPTION, _FORM = defs.OpSchema.FormalParameterOption, defs.OpSchema.AttrType
_TYPES = {
    _FORM.FLOAT: "float",
    _FORM.INT: "int",
    _FORM.STRING: "str",
    _FORM.FLOATS: FLOATS,
    _FORM.INTS: INTS,
}
_DTYPES = {FLOAT: r"float|float16|double", INT: r"u?int(8|16|32|64)", BOOL: "bool"}
_GROUPS = {"Float | Int": "Numeric", "Float | Int | Bool": "Any"}
_FIRST_INPUTS = ("data", "input")


@dataclass(frozen=True)
class Argument:
    theirs: str
    name: str
    type: str  # an attribute's; a tensor's comes from `kinds`
    kinds: tuple[str, ...] = ()
    many: bool = False
    required: bool = True
    default: object = None

    def declared(self, with_default: bool) -> str:
        text = tensor_type(self.kinds) if self.kinds else self.type
        text = f"list[{text}]" if self.many else text
        if not self.required and self.default is None and text != "Dims":
            text += " | None"
        default = python_literal(self.default).replace("math.", "")
        return f"{self.name}: {text}" + f" = {default}" * (with_default and not self.required)


def tensor_type(kinds: Collection[str]) -> str:
    text = " | ".join(kinds)
    return _GROUPS.get(text, text)


def snake_case(name: str) -> str:
    words = re.sub(
        r"(?<=[a-z0-9])(?=[A-Z][a-z0-9])|(?<=^X)(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", "_", name
    )
    return re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_")


def free_name(name: str, taken: Collection[str]) -> str:
    while name in taken or keyword.iskeyword(name):
        name += "_"
    return name


def plain(value: object) -> object:
    """As a spec writes it. ONNX keeps floats in float32, where 0.01 is 0.009999999776."""
    if isinstance(value, list):
        return tuple(map(plain, value))
    if isinstance(value, float):
        return float(str(np.float32(value)))
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def kinds_of(schema: defs.OpSchema, formal: defs.OpSchema.FormalParameter) -> tuple[str, ...]:
    kinds = tuple(
        kind
        for kind in KINDS
        if any(re.fullmatch(rf"tensor\(({_DTYPES[kind]})\)", each) for each in formal.types)
    )
    if not kinds:
        raise OpgenError(
            f"{schema.name}'s {formal.name} is {min(formal.types)}, and an op has only tensors of "
            "numbers and bools. docs/onnx.md says how to write a processor by hand."
        )
    return kinds


def arguments_of(
    schema: defs.OpSchema, renamed: Mapping[str, str], reserved: Collection[str]
) -> list[Argument]:
    """Tensors first. Attributes that no op can take, such as graphs, are left out."""
    found: list[Argument] = []

    def name_for(theirs: str) -> str:
        name = renamed.get(theirs, "").partition(":")[0] or snake_case(theirs)
        name = "x" if name in _FIRST_INPUTS and not found else name
        return free_name(name, {*reserved, *(each.name for each in found)})

    def add_attribute(theirs: str, form: str, required: bool, default: object) -> None:
        form = renamed[theirs].partition(": ")[2] if theirs in renamed else form
        if form:
            default = bool(default) if form == "bool" else default
            found.append(Argument(theirs, name_for(theirs), form, (), False, required, default))

    for formal in (each for each in schema.inputs if each.name not in renamed):
        many, optional = formal.option == _OPTION.Variadic, formal.option == _OPTION.Optional
        optional &= bool(found)  # an op's first tensor is always there
        kinds = kinds_of(schema, formal)
        found.append(Argument(formal.name, name_for(formal.name), "", kinds, many, not optional))
    for formal in (each for each in schema.inputs if each.name in renamed):
        add_attribute(formal.name, "", formal.option == _OPTION.Single, None)
    # The schema keeps them in no order.
    for name, declared in sorted(schema.attributes.items()):
        form = _TYPES.get(declared.type, "")
        add_attribute(name, form, declared.required, plain(default_of(schema, name)))
    return found


def signature_of(name: str, arguments: list[Argument], result: str) -> str:
    """Required attributes come first, and are keyword-only after a tensor that has a default."""
    tensors = [each for each in arguments if each.kinds]
    texts = [
        each.declared(with_default=not any(later.required for later in tensors[index:]))
        for index, each in enumerate(tensors)
    ]
    attributes = sorted(
        (each for each in arguments if not each.kinds), key=lambda a: not a.required
    )
    if attributes and attributes[0].required and texts and "=" in texts[-1]:
        texts.append("*")
    texts += [each.declared(with_default=True) for each in attributes]
    return f"{name}({', '.join(texts)}) -> {result}"


def result_of(schema: defs.OpSchema, without: str = "") -> str:
    """`without` is a kind that the inputs do not have."""
    types = []
    for formal in schema.outputs:
        kinds = kinds_of(schema, formal)
        types.append(tensor_type([kind for kind in kinds if kind != without] or kinds))
    if schema.outputs[-1].option == _OPTION.Variadic:
        return f"tuple[{types[-1]}, ...]"
    return types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"
