"""Checking a whole formula, and rewriting it as the body of a Python function."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from opgen.formula import redeclare
from opgen.formula import values as v
from opgen.formula.expressions import Expressions
from opgen.formula.plain import fill_in
from opgen.formula.schedule import Names
from opgen.formula.setting import Setting
from opgen.formula.unparse import unparse
from opgen.formula.values import MisuseError, Value
from opgen.spec.code import Code
from opgen.spec.op import Op

_ERRORS = ("ValueError", "IndexError", "TypeError")
_NO_SUCH_STATEMENT = "this statement is not part of the formula language."
_INSTEAD = {
    ast.Assert: "Put the condition in `requires`.",
    ast.FunctionDef: "Make it a private op, with a spec of its own.",
    ast.Import: "Ops and maths such as `sqrt(2)` need no import.",
    ast.ImportFrom: "Ops and maths such as `sqrt(2)` need no import.",
    ast.Raise: f"Raise one of {', '.join(_ERRORS)}, with a message.",
    ast.While: "Write a `for` over a range, with `break`.",
}
# Checks a result, given its Python and what is known of it, and gives the Python to return.
Finish = Callable[[ast.expr, Value], ast.expr]


@dataclass(frozen=True)
class Body:
    statements: list[ast.stmt]
    # For each statement, whether all that it does is to name something that holds no tensor.
    plain: list[bool]

    def __str__(self) -> str:
        return _text(self.statements)


def _text(statements: list[ast.stmt]) -> str:
    return unparse(ast.fix_missing_locations(ast.Module(statements, [])))


def _as_it_is(python: ast.expr, value: Value) -> ast.expr:
    return python


def translate_body(
    code: Code, setting: Setting, names: Mapping[str, Value], finish: Finish = _as_it_is
) -> Body:
    translator = _Statements(Expressions(setting, names), finish, [])
    statements = translator.formula(code)
    return Body(statements, [statement in translator.plain for statement in statements])


def translate_composite(
    code: Code, setting: Setting, names: Mapping[str, Value], finish: Finish
) -> str:
    """With the spec's comments, and the annotations that mypy needs."""
    translator = _Statements(Expressions(setting, names), finish, code.comments())
    statements = translator.formula(code)
    if any(isinstance(node, ast.AnnAssign) for line in code.body for node in ast.walk(line)):
        return _text(statements)  # its author has seen to mypy
    types = {
        name: redeclare.type_for(held, name in names) for name, held in translator.held.items()
    }
    narrowed = setting.narrowed if ".kind" in code.text else set()
    loose = [
        name
        for name, value in names.items()
        if isinstance(value, v.TensorValue)
        and name in code.names
        and not setting.op.signature.by_name[name].type.optional
        and (types[name] or value.kinds in narrowed)
    ]
    stand_ins = {name: redeclare.stand_in(name) for name in loose if len(setting.op.overloads) == 1}
    if stand_ins:
        renamed = {name: local for name, (local, _) in stand_ins.items()}
        expressions = Expressions(replace(setting, renamed={**setting.renamed, **renamed}), names)
        statements = _Statements(expressions, finish, code.comments()).formula(code)
    own = {name: hint for name, hint in types.items() if hint and name not in names}
    result = setting.op.signature.result
    generic = bool(stand_ins) and len(result.items[0].kinds) > 1
    if result.form == "one" and (generic or redeclare.UNTYPED in own.values()):
        name = Names(code.names | names.keys()).fresh("result")
        statements = redeclare.return_by_way_of(name, statements)
        own[name] = redeclare.ANY_TENSOR
    lines = [line for _, line in stand_ins.values()] + redeclare.declare_locals(statements, own)
    return _text(lines)


def translate_plain(code: Code, setting: Setting, names: Mapping[str, Value]) -> ast.expr:
    """A single expression whose value is no tensor, such as a condition."""
    try:
        python, value = Expressions(setting, names).translate(code.expression)
    except MisuseError as error:
        raise code.error(error.node or code.expression, str(error)) from None
    if v.holds_tensor(value):
        raise code.error(
            code.expression,
            "may use attributes, shapes and dtypes, but not a tensor's elements. For tests, "
            "`test.domain` limits those, and `bounds_of(x)` gives an Int tensor's least and greatest.",
        )
    return python


def _refuse_unused_names(code: Code, arguments: Mapping[str, Value]) -> None:
    if isinstance(code.body[0], ast.Expr) and len(code.body) == 1:
        return
    nodes = [node for statement in code.body for node in ast.walk(statement)]
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) if name not in read | arguments.keys():
                if node is not code.body[-1]:
                    raise MisuseError(f"{name} is never used. Use it, or remove the line.", node)


class _Statements:
    def __init__(
        self, expressions: Expressions, finish: Finish, comments: list[tuple[int, str]]
    ) -> None:
        self.comments = comments
        self.expressions = expressions
        self.finish = finish
        self.plain: set[ast.stmt] = set()
        self.held = {name: [value] for name, value in expressions.names.items()}

    def formula(self, code: Code) -> list[ast.stmt]:
        try:
            _refuse_unused_names(code, self.expressions.names)
            return self.block(code.body, last=True)
        except MisuseError as error:
            raise code.error(error.node or code.body[-1], str(error)) from None

    def _store(self, target: ast.expr, value: Value) -> ast.expr:
        python = self.expressions.assign(target, value)
        if isinstance(python, ast.Name):
            self.held.setdefault(python.id, []).append(value)
        return python

    def _result(self, python: ast.expr, value: Value) -> ast.expr:
        """A local that starts as a number, such as a running total, may still be one."""
        setting, result = self.expressions.setting, self.finish(python, value)
        anchor = setting.op.signature.anchor
        untyped = redeclare.UNTYPED in map(redeclare.type_for, self.held.values())
        if not (untyped and setting.among_ops and anchor and isinstance(value, v.TensorValue)):
            return result
        like = ast.Name(anchor.first)
        return ast.Call(
            ast.Name("as_tensor"), [ast.Constant(setting.op.shown_name), result, like], []
        )

    def block(self, statements: list[ast.stmt], last: bool) -> list[ast.stmt]:
        """`last` says that the block ends the formula, and so must give its result."""
        python: list[ast.stmt] = []
        for statement in statements:
            python += self._comments_above(statement)
            try:
                python += self._statement(statement, last and statement is statements[-1])
            except MisuseError as error:
                error.node = error.node or statement
                raise
        return python

    def _comments_above(self, node: ast.stmt) -> list[ast.stmt]:
        """Those up to the end of the statement's own lines. A Name is printed as it is."""
        end = node.lineno if isinstance(node, ast.If | ast.For) else node.end_lineno or 0
        due = [text for line, text in self.comments if line <= end]
        del self.comments[: len(due)]
        return [ast.Expr(ast.Name(text)) for text in due]

    def _statement(self, node: ast.stmt, last: bool) -> list[ast.stmt]:
        translate = self.expressions.translate
        match node:
            case ast.Return(value=ast.expr() as result) | ast.Expr(value=result) if (
                last or isinstance(node, ast.Return)
            ):
                python = self._result(*translate(result))
                pattern = self.expressions.setting.around_results
                return [ast.Return(fill_in(pattern, [python]) if pattern else python)]
            case ast.Raise(exc=ast.Call(func=ast.Name(id=name), args=[text])) if name in _ERRORS:
                message = with_op_name(self.expressions.setting.op, translate(text)[0])
                return [ast.Raise(ast.Call(ast.Name(name), [message], []))]
            case _ if type(node) in _INSTEAD:
                raise MisuseError(f"{_NO_SUCH_STATEMENT} {_INSTEAD[type(node)]}")
            case ast.If() if node.orelse or not last:
                return self._if(node, last)
            case _ if last:
                raise MisuseError("a formula ends with its result, as a bare expression.")
            case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method)) as call) if method in (
                "append",
                "extend",
                "insert",
                "remove",
            ):
                return [ast.Expr(translate(call)[0])]
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) if node.value:
                return [self._assign(node, target, node.value)]
            case ast.AugAssign():
                (target, amount), values = zip(
                    *map(translate, (node.target, node.value)), strict=True
                )
                value = self.expressions.binary(node.op, list(values))
                target = self._store(node.target, value)
                if isinstance(value, v.TensorValue):  # `+=` would refuse a tracked leaf
                    return [ast.Assign([target], ast.BinOp(target, node.op, amount), lineno=0)]
                assert isinstance(target, ast.Name | ast.Subscript)
                return [ast.AugAssign(target, node.op, amount)]
            case ast.For(orelse=[]):
                return [self._for(node)]
            case ast.Continue() | ast.Break():
                return [node]
            case ast.Expr():
                raise MisuseError("this value is never used. Name it, or make it the last line.")
        raise MisuseError(f"{_NO_SUCH_STATEMENT} See docs/spec.md.")

    def _assign(self, node: ast.stmt, target: ast.expr, source: ast.expr) -> ast.stmt:
        code, value = self.expressions.translate(source)
        match getattr(node, "annotation", None):
            case ast.Subscript(ast.Name("list"), ast.Name("Float" | "Int" | "Bool" as kind)):
                value = v.SequenceValue(v.TensorValue(frozenset([kind])))  # even while it is empty
        target = self._store(target, value)
        python: ast.stmt = ast.Assign([target], code, lineno=0)
        if isinstance(node, ast.AnnAssign) and isinstance(target, ast.Name):
            python = ast.AnnAssign(target, _annotation(node.annotation), code, simple=1)
        if not v.holds_tensor(value):
            self.plain.add(python)
        return python

    def _if(self, node: ast.If, last: bool) -> list[ast.stmt]:
        expressions = self.expressions
        test, before = expressions.condition(node.test), dict(expressions.names)
        body = self.block(node.body, last)
        after_body, expressions.names = expressions.names, before
        orelse = self.block(node.orelse, last)
        if isinstance(body[-1], ast.Return | ast.Raise):
            return [ast.If(test, body, []), *orelse]
        for name, value in after_body.items():
            expressions.names[name] = v.join(value, expressions.names.get(name, value))
        return [ast.If(test, body, orelse)]

    def _for(self, node: ast.For) -> ast.stmt:
        source, value = self.expressions.translate(node.iter)
        target = self.expressions.assign(node.target, v.item_of(value))
        return ast.For(target, source, self.block(node.body, last=False), [], lineno=0)


def with_op_name(op: Op, message: ast.expr) -> ast.expr:
    """An error's message, with the op's name in front."""
    prefix = f"{op.shown_name}: "
    if isinstance(message, ast.Constant) and isinstance(message.value, str):
        return ast.Constant(prefix + message.value)
    if isinstance(message, ast.JoinedStr):
        return ast.JoinedStr([ast.Constant(prefix), *message.values])
    raise MisuseError("an error's message is a string or an f-string.")


def _annotation(node: ast.expr) -> ast.expr:
    """A local's type, for mypy. As in a signature, `Float` and `Any` stand for tensors."""
    match node:
        case ast.Name(id="Float" | "Int" | "Bool" | "Any"):
            return ast.Subscript(ast.Name("Tensor"), node)
        case ast.Name(id="int" | "float" | "bool" | "str") | ast.Constant():
            return node
        case ast.Subscript(value=ast.Name(id="list" | "tuple" | "dict"), slice=inner):
            return ast.Subscript(node.value, _annotation(inner))
        case ast.Tuple(elts=items):
            return ast.Tuple([_annotation(item) for item in items])
        case ast.BinOp(op=ast.BitOr()):
            return ast.BinOp(_annotation(node.left), node.op, _annotation(node.right))
    raise MisuseError("this is not a type that a local can have.", node)
