"""What a call in a formula stands for: an op, a builtin, a framework function or plain maths."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from opgen.formula import values as v
from opgen.formula.plain import expression, fill_in
from opgen.formula.setting import Setting
from opgen.formula.values import MisuseError, SequenceValue, TensorValue, Value
from opgen.spec.signature import BOOL, FLOAT, INT

Typed = tuple[ast.expr, Value]

_BUILTINS = frozenset(
    "abs all any bool dict divmod enumerate float int isinstance len list max min pow range "
    "reversed round set slice sorted str sum tuple zip".split()
)
_PLAIN_METHODS = frozenset(
    "append count endswith extend get index insert isalpha items join keys partition pop remove "
    "replace setdefault split startswith strip values".split()
)
PAIRWISE = {"max": "maximum", "min": "minimum"}
CONVERSIONS = {"float": FLOAT, "int": INT, "bool": BOOL}


def is_plain_call(name: str) -> bool:
    """Whether a formula can call this name with no op behind it."""
    return name in _BUILTINS or name in _PLAIN_METHODS


@dataclass
class Call:
    """A call whose arguments are rewritten already."""

    node: ast.Call
    args: list[ast.expr]
    values: list[Value]
    keywords: list[ast.keyword]
    keyword_values: dict[str, Value]

    @property
    def every_value(self) -> list[Value]:
        return [*self.values, *self.keyword_values.values()]

    def to(self, function: ast.expr) -> ast.Call:
        return ast.Call(function, self.args, self.keywords)


class Calls:
    """`names` are the formula's arguments and locals, which a list's `append` may add to."""

    def __init__(self, setting: Setting, names: dict[str, Value]) -> None:
        self.setting = setting
        self.language = setting.vocabulary.language
        self.functions = setting.vocabulary.functions(setting.op)
        self.names = names

    def method(self, function: ast.Attribute, owner: Typed, call: Call) -> Typed:
        receiver, value = owner
        name, method = function.attr, ast.Attribute(receiver, function.attr)
        if not isinstance(value, TensorValue) and name in _PLAIN_METHODS:
            return call.to(method), self._plain_method(function, value, call.values)
        if isinstance(value, TensorValue) and (builtin := _tensor_method(name, value)):
            return call.to(method), builtin
        call.args, call.values = [receiver, *call.args], [value, *call.values]
        return self._call_op(name, call)

    def _plain_method(self, method: ast.Attribute, receiver: Value, given: list[Value]) -> Value:
        if method.attr in ("append", "insert", "extend") and isinstance(method.value, ast.Name):
            added = [v.item_of(value) if method.attr == "extend" else value for value in given[-1:]]
            self.names[method.value.id] = SequenceValue(v.join(v.item_of(receiver), *added))
        return v.item_of(receiver) if method.attr in ("pop", "get") else v.PLAIN

    def function(self, name: str, call: Call) -> Typed:
        if name in self.names and name not in self.setting.vocabulary.callable_names():
            raise MisuseError(f"{name} is a value, not an op. Is a `*` missing?", call.node.func)
        if name in self.functions:
            return self._call_function(name, call)
        on_tensors = any(isinstance(value, TensorValue) for value in call.every_value)
        if name == "sum" and len(call.every_value) == 1 and _are_tensors(call.every_value[0]):
            # The builtin starts from the int 0, which is no tensor to mypy.
            return call.to(ast.Name("add_up")), v.item_of(call.every_value[0])
        if name in _BUILTINS and not (
            on_tensors and name in self.setting.vocabulary.callable_names()
        ):
            if on_tensors and name not in ("len", "bool", "int", "float", "list", "tuple", "zip"):
                self.setting.use(name, call.node.func)
            if name == "zip" and not call.keywords:
                call.keywords.append(ast.keyword("strict", ast.Constant(False)))
            return call.to(expression(self._builtin(name))), _builtin_result(name, call.values)
        return self._call_op(name, call)

    def _call_function(self, name: str, call: Call) -> Typed:
        function = self.functions[name]
        if function.gives == "number" and len(call.args) != 1:
            raise MisuseError(f"{name} takes one argument.")
        if function.gives == "number":
            # A kernel has no Tensor to pass, but does know the dtype.
            saved = self.setting.renamed.get(f"{ast.unparse(call.node.args[0])}.dtype")
            call.args = [expression(saved)] if saved else call.args
        if function.takes_op_name:
            call.args.insert(0, ast.Constant(self.setting.op.shown_name))
        first = next((value for value in call.values if isinstance(value, TensorValue)), None)
        gives: dict[str, Value] = {
            "tensor": first or TensorValue(),
            "tensors": SequenceValue(first or TensorValue()),
        }
        return call.to(expression(function.code)), gives.get(function.gives, v.PLAIN)

    def _call_op(self, name: str, call: Call) -> Typed:
        if not any(map(v.holds_tensor, call.every_value)) and name in self.language.plain:
            return self._call_on_numbers(name, call)
        if name in PAIRWISE and len(call.values) == 2 and isinstance(call.values[1], TensorValue):
            raise MisuseError(f"{name} reduces an axis. For two values, write {PAIRWISE[name]}.")
        op = self.setting.use(name, call.node.func)
        if op.signature.inputs and not any(map(v.holds_tensor, call.every_value)):
            if not self.setting.only_checking:
                raise MisuseError(f"{name} needs a tensor here, and got only plain numbers.")
            v.bind(op.signature, call.values, call.keyword_values)
            return call.node, v.PLAIN
        if any(isinstance(arg, ast.Starred) for arg in call.args) and not any(
            parameter.variadic for parameter in op.signature.parameters
        ):
            result = v.result_of(op, op.overloads[-1], {})
        else:
            result = self.setting.result_of(op, call.values, call.keyword_values)
        if not op.signature.inputs:
            call.keywords.append(ast.keyword("backend", expression(self.setting.backend)))
        first = call.values[0] if call.args and not isinstance(call.args[0], ast.Starred) else None
        written_as_method = isinstance(call.node.func, ast.Attribute)
        reads_well = written_as_method or len(op.signature.inputs) == 1
        if op.is_method and isinstance(first, TensorValue) and not first.or_number and reads_well:
            return call.to(ast.Attribute(call.args.pop(0), name)), result
        return call.to(expression(op.reference)), result

    def _call_on_numbers(self, name: str, call: Call) -> Typed:
        pattern = self.language.plain[name]
        wanted = len({part[:1] for part in pattern.split("{")[1:]})
        if call.keywords or len(call.args) != wanted:
            raise MisuseError(f"on plain numbers, {name} takes {wanted} argument(s), by position.")
        code = fill_in(pattern, call.args)
        for inner in ast.walk(code):
            match inner:
                case ast.Call(func=ast.Name(id=builtin)) if builtin in _BUILTINS:
                    inner.func = expression(self._builtin(builtin))
        return code, v.PLAIN

    def _builtin(self, name: str) -> str:
        vocabulary, op = self.setting.vocabulary, self.setting.op
        hidden = self.setting.among_ops and vocabulary.category_of(name) == op.category
        return f"builtins.{name}" if hidden or name in self.names else name


def _are_tensors(value: Value) -> bool:
    return isinstance(value, SequenceValue) and isinstance(value.each, TensorValue)


def _tensor_method(name: str, receiver: TensorValue) -> Value | None:
    """The methods of Tensor that are no op."""
    if name in CONVERSIONS:
        return TensorValue(frozenset({CONVERSIONS[name]}))
    known: dict[str, Value] = {"numel": v.INTEGER, "item": v.PLAIN, "tolist": v.PLAIN}
    return receiver if name in ("detach", "clone") else known.get(name)


def _builtin_result(name: str, given: list[Value]) -> Value:
    items = [v.item_of(value) for value in given]
    if name == "zip":
        return SequenceValue(v.sequence_of(items))
    if name == "enumerate":
        return SequenceValue(v.sequence_of([v.INTEGER, *items[:1]]))
    if name in ("list", "tuple", "reversed", "sorted", "set"):
        return SequenceValue(v.join(*items))
    if name in ("sum", "max", "min", "abs"):
        return v.join(*items)
    known: dict[str, Value] = {"len": v.INTEGER, "int": v.INTEGER, "float": v.NUMBER}
    return SequenceValue(v.INTEGER) if name in ("range", "divmod") else known.get(name, v.PLAIN)
