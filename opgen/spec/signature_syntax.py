"""Reading a signature from the Python that a spec writes it in."""

from __future__ import annotations

import ast
import keyword
import math
from dataclasses import replace

from opgen.errors import suggestion
from opgen.spec.code import Code
from opgen.spec.signature import (
    AXIS_TYPES,
    FLOAT,
    FLOATS,
    INT,
    INT_LISTS,
    INTS,
    KINDS,
    NAME,
    SIZES,
    AttributeType,
    Parameter,
    Result,
    Signature,
    TensorType,
)
from opgen.spec.sizes import Shape, parse_shape
from opgen.spec.source import Source

_TENSOR_TYPES = {"Any": frozenset(KINDS), "Numeric": frozenset({FLOAT, INT})} | {
    kind: frozenset({kind}) for kind in KINDS
}
_ATTRIBUTE_TYPES = (
    "int",
    "float",
    "bool",
    "str",
    "Scalar",
    "DType",
    *AXIS_TYPES,
    INTS,
    FLOATS,
    SIZES,
    INT_LISTS,
)


def parse_signature(source: Source, text: str) -> Signature:
    key = "signature"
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
    shapes: set[Shape | None] = set()
    for node in _alternatives(annotation):
        text = ast.unparse(node)
        match node:
            case ast.Constant(value=None):
                optional = True
            case ast.Name(id=name) if name in _TENSOR_TYPES:
                kinds |= _TENSOR_TYPES[name]
                shapes.add(None)
            case ast.Subscript(value=ast.Name(id=name), slice=inner) if name in _TENSOR_TYPES:
                kinds |= _TENSOR_TYPES[name]
                shapes.add(parse_shape(code, inner))
            case ast.Subscript(value=ast.Name(id="list"), slice=inner):
                each = _single_tensor(code, inner)
                kinds, many, shapes = each.kinds, True, {each.shape}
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
                listed += " Join them with `|`, and with None."
                hint = suggestion(text.removeprefix("Tensor").strip("[]"), known, listed)
                raise code.error(node, f"there is no type {text!r}.{hint}")
    if len(shapes) > 1:
        raise code.error(annotation, "give each kind the same shape, as in `Int[N] | Bool[N]`.")
    shape = shapes.pop() if shapes else None
    if kinds and options == ["Scalar"] and not literals and not many:
        return TensorType(kinds, optional=optional, or_number=True, shape=shape)
    if kinds and (options or literals):
        raise code.error(
            annotation,
            "an argument is a tensor or an attribute, not both. An elementwise op's tensor inputs "
            "take Python numbers unasked; for another op's, write `Float | Scalar`.",
        )
    if kinds:
        return TensorType(kinds, many, optional, shape=shape)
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
    declared = {tuple(item.shape for item in result.items) for result in results}
    if len(declared) > 1 and any(map(any, declared)):
        raise source.error("signature", "results need the same shapes in all overloads, or none.")
    if len({(result.form, len(result.items)) for result in results}) > 1:
        widest = max(results, key=lambda result: len(result.items))
        return Signature(longest.name, tuple(parameters), Result(widest.items, "mixed"))
    columns = zip(*(result.items for result in results), strict=True)
    items = tuple(
        TensorType(frozenset().union(*(t.kinds for t in column)), shape=column[0].shape)
        for column in columns
    )
    return Signature(longest.name, tuple(parameters), Result(items, longest.result.form))


def _merge_parameter(source: Source, merged: Parameter, other: Parameter | None) -> Parameter:
    if other is None:
        if not merged.required:
            return merged
        return replace(merged, type=replace(merged.type, optional=True), required=False)
    first, second = merged.type, other.type
    optional = first.optional or second.optional
    if isinstance(first, TensorType) and isinstance(second, TensorType):
        if first.shape != second.shape:
            raise source.error("signature", f"{merged.name} needs the same shape in all overloads.")
        first = replace(first, kinds=first.kinds | second.kinds, optional=optional)
    elif isinstance(first, AttributeType) and isinstance(second, AttributeType):
        options = tuple(dict.fromkeys(first.options + second.options))
        literals = tuple(dict.fromkeys(first.literals + second.literals))
        first = AttributeType(options, literals, optional)
    else:
        raise source.error("signature", f"{merged.name} must be a tensor in all overloads or none.")
    return replace(other if merged.required else merged, type=first)
