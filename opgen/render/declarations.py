"""A signature as Python declares it: for users, and for the methods of a backend."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping

from opgen.formula.branches import KIND_TEST
from opgen.formula.expressions import Expressions
from opgen.formula.language import Vocabulary
from opgen.formula.plain import expression
from opgen.formula.setting import Setting
from opgen.formula.values import INTEGER, arguments_of
from opgen.render.templates import python_literal
from opgen.spec.batching import batching_of
from opgen.spec.op import Op
from opgen.spec.signature import (
    FLOATS,
    INT_LISTS,
    INTS,
    SIZES,
    AttributeType,
    Parameter,
    Signature,
    TensorType,
)

VARIADIC = "args"  # `*shape` is declared as `*args, shape=None`, so that it also goes by keyword
_AS_GIVEN = {
    **{"Dim": "int", "NewDim": "int", "Dims": "int | Sequence[int] | None"},
    **{"DType": "DTypeLike", INTS: "Sequence[int]", FLOATS: "Sequence[float]"},
    **{SIZES: "Sequence[int | None]", INT_LISTS: "Sequence[Sequence[int]]"},
}
_AS_CHECKED = {"Dim": "int", "NewDim": "int", "Dims": INTS}
_RECEIVERS = {
    "Numeric": "on_numeric",
    "IntOrBool": "on_int_or_bool",
    "FloatOrBool": "on_float_or_bool",
}


def class_name(name: str) -> str:
    return name.title().replace("_", "")


def result_class(op: Op) -> str:
    return f"{'_' * op.private}{class_name(op.name)}Result"


def _attribute(declared: AttributeType, spelling: dict[str, str]) -> str:
    options = [spelling.get(option, option) for option in declared.options]
    if declared.literals:
        options.append(f"Literal[{', '.join(map(python_literal, declared.literals))}]")
    joined = " | ".join(dict.fromkeys(options))
    return f"{joined} | None" if declared.optional and not joined.endswith("| None") else joined


def kind_argument(signature: Signature, declared: TensorType) -> str:
    """What goes into `Tensor[...]`: a kind, a type variable, or Any where nothing decides it."""
    if len(declared.kinds) == 1:
        return declared.group
    decided = any(p.tensor.group == declared.group for p in signature.inputs)
    return f"{declared.group}T" if decided else "Any"


def api_result(op: Op, signature: Signature) -> str:
    result = signature.result
    kinds = [kind_argument(signature, item) for item in result.items]
    if op.dtype_argument and op.dtype_argument.required:
        kinds = [
            kind if len(item.kinds) == 1 else "Any"
            for kind, item in zip(kinds, result.items, strict=True)
        ]
    tensors = [f"Tensor[{kind}]" for kind in kinds]
    if result.form == "tuple" and op.spec.outputs:
        variables = list(dict.fromkeys(kind for kind in kinds if kind.endswith("T")))
        return result_class(op) + (f"[{', '.join(variables)}]" if variables else "")
    forms = {"one": tensors[0], "many": f"tuple[{tensors[0]}, ...]", "mixed": "Any"}
    return forms.get(result.form) or f"tuple[{', '.join(tensors)}]"


def takes_scalars(op: Op) -> bool:
    return op.family == "elementwise" and len(op.signature.inputs) > 1


def api_headers(op: Op) -> tuple[list[str], str]:
    """The API function's overloads, if it needs any, and its own header."""

    def header(signature: Signature, parameters: list[str]) -> str:
        return f"{op.name}({', '.join(parameters)}) -> {api_result(op, signature)}"

    if len(op.overloads) > 1:
        # mypy must accept the body for all of the overloads at once.
        result = "Tensor[Any]" if op.signature.result.form == "one" else "object"
        general = ", ".join(_api_parameters(op, op.signature, erased=True))
        overloads = [header(each, _api_parameters(op, each)) for each in op.overloads]
        return overloads, f"{op.name}({general}) -> {result}"
    parameters = _api_parameters(op, op.signature)
    overloads = []
    if op.is_method and takes_scalars(op) and len(op.signature.inputs[0].tensor.kinds) > 1:
        # mypy cannot take a method's kind from a receiver whose type is a union.
        name, _, union = parameters[0].partition(": ")
        firsts = [f"{name}: {option}" for option in union.split(" | ")]
        overloads = [header(op.signature, [first, *parameters[1:]]) for first in firsts]
    return overloads, header(op.signature, parameters)


def receiver_check(op: Op) -> str | None:
    """What makes mypy check the receiver's kind, where that is a type variable's bound."""
    if not op.is_method or len(op.overloads) > 1 or takes_scalars(op):
        return None
    return _RECEIVERS.get(op.signature.inputs[0].tensor.group)


def _api_parameters(op: Op, signature: Signature, erased: bool = False) -> list[str]:
    declared: list[str] = []
    for parameter in signature.parameters:
        if isinstance(parameter.type, TensorType):
            kind = "Any" if erased else kind_argument(signature, parameter.type)
            annotation = _api_tensor(op, parameter.type, f"Tensor[{kind}]")
        else:
            annotation = _attribute(parameter.type, _AS_GIVEN)
        if parameter.variadic:
            whole = annotation if isinstance(parameter.type, TensorType) else "Sequence[int]"
            item = whole.removeprefix("Sequence[")[:-1]
            declared += [
                f"*{VARIADIC}: {item} | {whole}",
                f"{parameter.name}: {whole} | None = None",
            ]
            continue
        default = "" if parameter.required else f" = {python_literal(parameter.default)}"
        if parameter.keyword_only and not any(item.startswith("*") for item in declared):
            declared.append("*")
        declared.append(f"{parameter.name}: {annotation}{default}")
    if not signature.inputs:
        starred = any(item.startswith("*") for item in declared)
        declared += [*([] if starred else ["*"]), "backend: BackendLike | None = None"]
    return declared


def _api_tensor(op: Op, declared: TensorType, tensor: str) -> str:
    options = [f"Sequence[{tensor}]" if declared.many else tensor]
    if takes_scalars(op) or (declared.or_number and op.family != "elementwise"):
        options.append(
            "float" if "Float" in declared.kinds else "int" if "Int" in declared.kinds else "bool"
        )
    return " | ".join([*options, *["None"] * declared.optional])


def _method_parameter(op: Op, parameter: Parameter, primitive: str) -> str:
    declared = parameter.type
    if isinstance(declared, TensorType):
        annotation = f"list[{primitive}]" if declared.many else primitive
        return annotation + " | None" * declared.optional
    if parameter is op.dtype_argument:
        return "DType"
    annotation = _attribute(declared, _AS_CHECKED)
    return annotation + " | None" * keeps_none(op, parameter)


def method_parameters(op: Op, primitive: str, tensors: Collection[str] | None = None) -> list[str]:
    """With `tensors`, only those of the inputs, and `out` if it is among them, then the attributes."""
    signature = op.kernel_signature
    declared = {p.name: _method_parameter(op, p, primitive) for p in signature.parameters}
    names = declared if tensors is None else [*tensors, *(p.name for p in signature.attributes)]
    return [f"{name}: {declared.get(name, primitive)}" for name in names]


def method_condition(vocabulary: Vocabulary, op: Op, test: str, renamed: Mapping[str, str]) -> str:
    """The Python for a case's condition in a backend's method, whose tensors have no `kind`."""
    if kind_test := KIND_TEST.search(test):
        name, kind = kind_test.groups()
        dtype = renamed.get(f"{name}.dtype", f"{name}.dtype")
        return f"{test[: kind_test.start()]}kind_of({dtype}) is {kind}"
    known = arguments_of(op.signature) | {"count": INTEGER}
    expressions = Expressions(Setting(vocabulary, op, renamed=renamed), known)
    return ast.unparse(expressions.translate(expression(test))[0])


def method_header(op: Op, primitive: str, result: str | None = None) -> str:
    """`name(self, ...) -> ...` for the trait's method, over a type of primitive."""
    signature = op.kernel_signature
    parameters = method_parameters(op, primitive)
    forms = {"one": primitive, "many": f"tuple[{primitive}, ...]"}
    items = ", ".join([primitive] * len(signature.result.items))
    result = result or forms.get(signature.result.form) or f"tuple[{items}]"
    # A composite's kernel may decline, which leaves the work to the body.
    result += " | None" * (op.family == "composite")
    return f"{op.name}({', '.join(['self', *parameters])}) -> {result}"


def trait_context(op: Op) -> dict[str, object]:
    result = op.kernel_signature.result
    results = len(result.items) if result.form in ("one", "tuple") else None
    batching, names = batching_of(op), [p.name for p in op.kernel_signature.parameters]
    record = {
        "results": results,
        "batching": batching.way,
        "axes": tuple(map(names.index, batching.axes)),
        "shared": {names.index(name): rank for name, rank in batching.shared.items()},
    }
    usual: tuple[object, ...] = (1, "none", (), {})
    return {
        "header": method_header(op, "P"),
        "record": {key: value for key, value in record.items() if value not in usual},
    }


def keeps_none(op: Op, parameter: Parameter) -> bool:
    """Whether a `Dims` of None stays None, because the op's formulas test for it."""
    if parameter.attribute.only != "Dims" or op.family not in ("composite", "custom"):
        return False
    tests = [f"{parameter.name} {sign} None" for sign in ("is", "is not", "==", "!=")]
    return any(test in code.text for code in op.formulas() for test in tests)


def call_arguments(signature: Signature, spelled: dict[str, str]) -> str:
    """The arguments for calling the op's API function with its own parameters' names."""
    return ", ".join(
        f"{p.name}={spelled.get(p.name, p.name)}" if p.keyword_only else spelled.get(p.name, p.name)
        for p in signature.parameters
    )
