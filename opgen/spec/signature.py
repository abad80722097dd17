"""An op's signature: its tensor inputs, its attributes and its result."""

from __future__ import annotations

import ast
import keyword
import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from opgen.errors import suggestion
from opgen.spec.code import Code
from opgen.spec.source import Source

FLOAT, INT, BOOL = "Float", "Int", "Bool"
KINDS = (FLOAT, INT, BOOL)
# Each set of kinds, by the name of the framework's class for it.
GROUPS = {
    frozenset({FLOAT}): FLOAT,
    frozenset({INT}): INT,
    frozenset({BOOL}): BOOL,
    frozenset({FLOAT, INT}): "Numeric",
    frozenset({INT, BOOL}): "IntOrBool",
    frozenset({FLOAT, BOOL}): "FloatOrBool",
    frozenset(KINDS): "Kind",
}
_TENSOR_TYPES = {"Any": frozenset(KINDS), "Numeric": frozenset({FLOAT, INT})} | {
    kind: frozenset({kind}) for kind in KINDS
}
AXIS_TYPES = ("Dim", "Dims", "NewDim")
INTS, FLOATS = "tuple[int, ...]", "tuple[float, ...]"
_ATTRIBUTE_TYPES = ("int", "float", "bool", "str", "Scalar", "DType", *AXIS_TYPES, INTS, FLOATS)
NAME = re.compile(r"_?[a-z][a-z0-9_]{0,63}")


@dataclass(frozen=True)
class TensorType:
    kinds: frozenset[str]
    many: bool = False
    optional: bool = False
    or_number: bool = False  # `T | Scalar`: a Python number becomes a 0-d tensor

    @property
    def group(self) -> str:
        """Inputs and results of one group share a kind."""
        return GROUPS[self.kinds]

    @property
    def label(self) -> str:
        *others, last = (kind for kind in KINDS if kind in self.kinds)
        return f"{', '.join(others)} or {last}" if others else last


@dataclass(frozen=True)
class AttributeType:
    options: tuple[str, ...]
    literals: tuple[str | int, ...] = ()
    optional: bool = False

    @property
    def only(self) -> str | None:
        """The type, if None aside there is just one."""
        return self.options[0] if len(self.options) == 1 and not self.literals else None

    def accepts(self, value: object) -> bool:
        if value is None:
            return self.optional or "Dims" in self.options
        if any(type(value) is type(literal) and value == literal for literal in self.literals):
            return True
        return any(_is_of_type(value, option) for option in self.options)

    def __str__(self) -> str:
        none = ["None"] if self.optional else []
        return " or ".join([*self.options, *map(repr, self.literals), *none])


def _is_of_type(value: object, option: str) -> bool:
    if isinstance(value, tuple | list):
        item = {INTS: "int", "Dims": "int", FLOATS: "float"}.get(option)
        return item is not None and all(_is_of_type(each, item) for each in value)
    allowed: dict[type, tuple[str, ...]] = {
        bool: ("bool", "Scalar"),
        int: ("int", "float", "Scalar", *AXIS_TYPES),
        float: ("float", "Scalar"),
        str: ("str", "DType"),
    }
    return option in allowed.get(type(value), ())


@dataclass(frozen=True)
class Parameter:
    name: str
    type: TensorType | AttributeType
    required: bool = True
    default: object = None
    keyword_only: bool = False
    variadic: bool = False  # `*name`; its type is that of all the items together

    @property
    def tensor(self) -> TensorType:
        assert isinstance(self.type, TensorType)
        return self.type

    @property
    def attribute(self) -> AttributeType:
        assert isinstance(self.type, AttributeType)
        return self.type


@dataclass(frozen=True)
class Result:
    items: tuple[TensorType, ...]
    # "tuple" has one type for each item, "many" one for all, and "mixed" differs by overload.
    form: Literal["one", "tuple", "many", "mixed"]


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[Parameter, ...]
    result: Result

    @cached_property
    def inputs(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.parameters if isinstance(p.type, TensorType))

    @cached_property
    def attributes(self) -> tuple[Parameter, ...]:
        return tuple(p for p in self.parameters if isinstance(p.type, AttributeType))

    @cached_property
    def by_name(self) -> dict[str, Parameter]:
        return {parameter.name: parameter for parameter in self.parameters}

    @property
    def anchor(self) -> Parameter | None:
        """The first input that is always there. Axes refer to it, and results join its backend."""
        return next((p for p in self.inputs if not p.type.optional), None)

    def peer_of(self, number: Parameter) -> Parameter | None:
        """The input whose dtype a Python number takes."""
        sure = (p for p in self.inputs if not p.type.optional and not p.tensor.or_number)
        return next((p for p in sure if p.tensor.kinds == number.tensor.kinds), None)

    def attributes_of(self, *types: str) -> list[Parameter]:
        return [p for p in self.attributes if p.attribute.only in types]


def parse_signature(source: Source, key: str, text: str) -> Signature:
    text = " ".join(text.split()).removeprefix("def ").removesuffix(":")
    name = text.partition("(")[0].strip()
    if keyword.iskeyword(name):
        raise source.error(key, f"{name!r} is a Python keyword. Choose another name for the op.")
    if not NAME.fullmatch(name) or "__" in name:
        raise source.error(
            key,
            f"{name[:70]!r} cannot name an op. Use lower-case ASCII letters, digits and single "
            "underscores, as in `soft_step(x: Float) -> Float`.",
        )
    code = Code.parse(source, key, f"def {text}: ...", offset=len("def "))
    function = code.body[0]
    assert isinstance(function, ast.FunctionDef)
    if len(function.body) > 1 or function.returns is None:
        raise source.error(key, "must end with the result's type, as in `-> Float`.")
    return Signature(name, _parameters(code, function.args), _result(code, function.returns))


def _parameters(code: Code, arguments: ast.arguments) -> tuple[Parameter, ...]:
    for unsupported in (*arguments.posonlyargs, arguments.kwarg):
        if unsupported is not None:
            raise code.error(unsupported, "`/` and `**` are not supported. Name each argument.")
    padding: list[ast.expr | None] = [None] * (len(arguments.args) - len(arguments.defaults))
    positional = zip(arguments.args, [*padding, *arguments.defaults], strict=True)
    found = [_parameter(code, *pair) for pair in positional]
    if arguments.vararg:
        found.append(_variadic(code, arguments.vararg))
    for pair in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        found.append(replace(_parameter(code, *pair), keyword_only=True))
    names = [parameter.name for parameter in found]
    for name in names:
        if names.count(name) > 1:
            raise code.source.error(code.key, f"has two arguments named {name!r}. Rename one.")
    return tuple(found)


def _parameter(code: Code, argument: ast.arg, default: ast.expr | None) -> Parameter:
    if argument.annotation is None:
        raise code.error(
            argument,
            f"{argument.arg} has no type. Write `{argument.arg}: Float` for a tensor, or "
            f"`{argument.arg}: float` for a plain number.",
        )
    declared = _type(code, argument.annotation)
    if default is None:
        return Parameter(argument.arg, declared)
    value = _default(code, default)
    if isinstance(declared, TensorType):
        if value is not None or not declared.optional:
            raise code.error(
                default,
                f"a tensor's default can only be None, with `| None` in its type. For a plain "
                f"number write `{argument.arg}: float`.",
            )
    elif not declared.accepts(value):
        raise code.error(default, f"the default of {argument.arg} must be {declared}.")
    elif declared.only == "float" and isinstance(value, int):
        value = float(value)
    return Parameter(argument.arg, declared, required=False, default=value)


def _variadic(code: Code, argument: ast.arg) -> Parameter:
    item = _parameter(code, argument, None).type
    if isinstance(item, TensorType) and not item.many and not item.optional:
        return Parameter(argument.arg, replace(item, many=True), variadic=True)
    whole = {"int": INTS, "Dim": "Dims"}.get(str(item))
    if whole is None:
        raise code.error(argument, "a `*` argument takes tensors, `int` or `Dim`.")
    return Parameter(argument.arg, AttributeType((whole,)), variadic=True)


def _default(code: Code, node: ast.expr) -> object:
    named = {"inf": math.inf, "-inf": -math.inf, "nan": math.nan, "pi": math.pi}
    if ast.unparse(node) in named:
        return named[ast.unparse(node)]
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError):
        raise code.error(node, "a default must be a literal, `inf`, `nan` or `pi`.") from None
    return tuple(value) if isinstance(value, list) else value


def _alternatives(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return [*_alternatives(node.left), *_alternatives(node.right)]
    return [node]


def _type(code: Code, annotation: ast.expr) -> TensorType | AttributeType:
    kinds: frozenset[str] = frozenset()
    options: list[str] = []
    literals: list[str | int] = []
    optional = many = False
    for node in _alternatives(annotation):
        text = ast.unparse(node)
        match node:
            case ast.Constant(value=None):
                optional = True
            case ast.Name(id=name) if name in _TENSOR_TYPES:
                kinds |= _TENSOR_TYPES[name]
            case ast.Subscript(value=ast.Name(id="list"), slice=inner):
                kinds, many = _single_tensor(code, inner).kinds, True
            case ast.Subscript(value=ast.Name(id="Literal"), slice=inner):
                for item in inner.elts if isinstance(inner, ast.Tuple) else [inner]:
                    value = _default(code, item)
                    if not isinstance(value, str | int):
                        raise code.error(item, "a Literal lists strings or ints.")
                    literals.append(value)
            case _ if text in _ATTRIBUTE_TYPES:
                options.append(text)
            case _:
                known = [*_TENSOR_TYPES, *_ATTRIBUTE_TYPES]
                listed = f"The types are {', '.join(known)}, list[...] and Literal[...]."
                hint = suggestion(text.removeprefix("Tensor").strip("[]"), known, listed)
                raise code.error(node, f"there is no type {text!r}.{hint}")
    if kinds and options == ["Scalar"] and not literals and not many:
        return TensorType(kinds, optional=optional, or_number=True)
    if kinds and (options or literals):
        raise code.error(
            annotation,
            "an argument is a tensor or an attribute, not both. An elementwise op's tensor inputs "
            "take Python numbers unasked; for another op's, write `Float | Scalar`.",
        )
    if kinds:
        return TensorType(kinds, many, optional)
    alone = {"DType", *AXIS_TYPES}.intersection(options)
    if not options + literals or (alone and len(options) + len(literals) > 1):
        raise code.error(annotation, "DType, Dim, Dims and NewDim join with None and nothing else.")
    return AttributeType(tuple(options), tuple(literals), optional and options != ["Dims"])


def _single_tensor(code: Code, node: ast.expr) -> TensorType:
    found = _type(code, node)
    if not isinstance(found, TensorType) or found.many or found.optional:
        raise code.error(
            node,
            "expected a tensor type here: Float, Int, Bool, Numeric or Any, with a capital. "
            "Several ints are `tuple[int, ...]`.",
        )
    return found


def _result(code: Code, node: ast.expr) -> Result:
    match node:
        case ast.Subscript(value=ast.Name(id="list"), slice=item):
            return Result((_single_tensor(code, item),), "many")
        case ast.Subscript(value=ast.Name(id="tuple"), slice=ast.Tuple(elts=items)) if items:
            if len(items) == 2 and ast.unparse(items[1]) == "...":
                return Result((_single_tensor(code, items[0]),), "many")
            return Result(tuple(_single_tensor(code, item) for item in items), "tuple")
    return Result((_single_tensor(code, node),), "one")


def merge_overloads(source: Source, overloads: tuple[Signature, ...]) -> Signature:
    """The one signature that takes whatever any overload does. What one lacks defaults to None."""
    longest = max(overloads, key=lambda signature: len(signature.parameters))
    parameters = list(longest.parameters)
    for overload in overloads:
        if overload.name != longest.name or not set(overload.by_name) <= set(longest.by_name):
            raise source.error(
                "signature", "overloads need one name, and one of them must have every argument."
            )
        for index, merged in enumerate(parameters):
            parameters[index] = _merge_parameter(source, merged, overload.by_name.get(merged.name))
    results = [overload.result for overload in overloads]
    if len({(result.form, len(result.items)) for result in results}) > 1:
        widest = max(results, key=lambda result: len(result.items))
        return Signature(longest.name, tuple(parameters), Result(widest.items, "mixed"))
    columns = zip(*(result.items for result in results), strict=True)
    items = tuple(TensorType(frozenset().union(*(t.kinds for t in column))) for column in columns)
    return Signature(longest.name, tuple(parameters), Result(items, longest.result.form))


def _merge_parameter(source: Source, merged: Parameter, other: Parameter | None) -> Parameter:
    if other is None:
        if not merged.required:
            return merged
        return replace(merged, type=replace(merged.type, optional=True), required=False)
    first, second = merged.type, other.type
    optional = first.optional or second.optional
    if isinstance(first, TensorType) and isinstance(second, TensorType):
        first = replace(first, kinds=first.kinds | second.kinds, optional=optional)
    elif isinstance(first, AttributeType) and isinstance(second, AttributeType):
        options = tuple(dict.fromkeys(first.options + second.options))
        literals = tuple(dict.fromkeys(first.literals + second.literals))
        first = AttributeType(options, literals, optional)
    else:
        raise source.error("signature", f"{merged.name} must be a tensor in all overloads or none.")
    return replace(other if merged.required else merged, type=first)
