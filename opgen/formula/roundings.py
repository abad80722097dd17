"""Whether a composite's body would round in float16 on the way to its results.

If so, the API function runs it in float32. This follows the body's values roughly, and errs on the
side of float32, which only costs time.
"""

from __future__ import annotations

import ast
import contextlib
import enum
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from opgen.formula.language import DTYPE_NAMES, Vocabulary
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, INT

_OTHER_KINDS = {INT, BOOL, *(name for name in DTYPE_NAMES if "int" in name)}
_NOT_FLOAT_TENSORS = ("bool", "int", "item", "len", "numel", "range", "tolist")
_WORKING_DTYPE = "working_dtype"


class _Holds(enum.IntEnum):
    OTHER = 0
    DTYPE = 1  # that of the Float inputs
    EXACT = 2  # their values, moved or selected
    ROUNDED = 3


@dataclass
class Widening:
    """The parts of a body that must still see the caller's dtype."""

    # Dtypes and tensors whose limits are read, and dtypes that are compared or shown.
    dtypes: set[ast.expr] = field(default_factory=set)
    # Calls of ops that put a dtype's limits in their result, each with its tensors.
    calls: dict[ast.expr, list[ast.expr]] = field(default_factory=dict)


def widening_of(vocabulary: Vocabulary, op: Op) -> Widening | None:
    """None if the body rounds at most once, or sees to its dtypes itself."""
    if op.family != "composite" or op.forward is None:
        return None
    if op.spec.view or op.spec.stays_narrow or op.chooses_dtype or not op.spec.promotes:
        return None
    flow = _Flow(vocabulary, op)
    flow.block(op.forward.body)
    return flow.found if flow.rounds_on_the_way and not flow.manages_dtypes else None


class _Flow:
    def __init__(self, vocabulary: Vocabulary, op: Op) -> None:
        self.vocabulary = vocabulary
        self.language, self.functions = vocabulary.language, vocabulary.functions(op)
        self.names = {p.name: _Holds.EXACT for p in op.signature.inputs if FLOAT in p.tensor.kinds}
        self.has_rounded = False  # on the way to this point
        self.roundings = 0  # on any way
        self.rounds_on_the_way = False
        self.manages_dtypes = False
        self.found = Widening()

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            match statement:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    self._assign(target, value)
                case ast.AugAssign(target, operator, value):
                    self._store(target, self._operator(operator, [target, value]))
                case ast.If(test, body, orelse):
                    self._visit(test)
                    self._either(body, orelse)
                case ast.For(target, source, body):
                    self._iterate(target, source)
                    with self._repeated():
                        self._either(body, [])
                case _:
                    self._all(ast.iter_child_nodes(statement))

    @contextlib.contextmanager
    def _repeated(self) -> Iterator[None]:
        before = self.roundings
        yield
        self.rounds_on_the_way |= self.roundings > before

    def _either(self, *branches: list[ast.stmt]) -> None:
        names, has_rounded = self.names, self.has_rounded
        ends = []
        for branch in branches:
            self.names, self.has_rounded = dict(names), has_rounded
            self.block(branch)
            if not branch or not isinstance(branch[-1], ast.Return | ast.Raise):
                ends.append((self.names, self.has_rounded))
        self.names, self.has_rounded = {}, any(rounded for _, rounded in ends)
        for name, holds in (pair for known, _ in ends for pair in known.items()):
            self.names[name] = max(holds, self.names.get(name, holds))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            if len(target.elts) == len(value.elts):
                for each, holds in zip(target.elts, self._all(value.elts), strict=True):
                    self._store(each, holds)
                return
        self._store(target, self._visit(value))

    def _iterate(self, target: ast.expr, source: ast.expr) -> None:
        match target, source:
            case ast.Tuple(targets), ast.Call(ast.Name("zip"), sources):
                for each, items in zip(targets, sources, strict=False):
                    self._iterate(each, items)
            case ast.Tuple([position, each]), ast.Call(ast.Name("enumerate"), [items, *_]):
                self._store(position, _Holds.OTHER)
                self._iterate(each, items)
            case _:
                self._store(target, self._visit(source))

    def _store(self, target: ast.expr, holds: _Holds) -> None:
        match target:
            case ast.Name(id=name):
                self.names[name] = holds
            case ast.Subscript(value=ast.Name(id=name)):
                self.names[name] = max(holds, self.names.get(name, holds))
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for each in targets:
                    self._store(each, holds)
            case ast.Starred(value=inner):
                self._store(inner, holds)

    def _all(self, nodes: Iterable[ast.AST]) -> list[_Holds]:
        return [self._visit(node) for node in nodes]

    def _visit(self, node: ast.AST) -> _Holds:
        match node:
            case ast.Name(id=name):
                return self.names.get(name, _Holds.OTHER)
            case ast.Attribute(base, "dtype"):
                return min(self._visit(base), _Holds.DTYPE)
            case ast.Attribute(base, "shape" | "ndim" | "kind"):
                self._visit(base)
                return _Holds.OTHER
            case ast.Subscript(base, index):
                return self._all([base, index])[0]
            case ast.BinOp(left, operator, right):
                return self._operator(operator, [left, right])
            case ast.UnaryOp(operator, operand):
                return self._operator(operator, [operand])
            case ast.Compare(left, [comparison, *_], rights):
                return self._operator(comparison, [left, *rights])
            case ast.FormattedValue(value=value):
                return self._plain([value])
            case ast.IfExp(test, body, orelse):
                self._visit(test)
                before, first = self.has_rounded, self._visit(body)
                after, self.has_rounded = self.has_rounded, before
                second = self._visit(orelse)
                self.has_rounded |= after
                return max(first, second)
            case ast.ListComp() | ast.GeneratorExp() | ast.DictComp():
                outer = dict(self.names)
                for clause in node.generators:
                    self._iterate(clause.target, clause.iter)
                    self._all(clause.ifs)
                item = node.value if isinstance(node, ast.DictComp) else node.elt
                with self._repeated():
                    holds = self._visit(item)
                self.names = outer
                return holds
            case ast.Call():
                return self._call(node)
        return max(self._all(ast.iter_child_nodes(node)), default=_Holds.OTHER)

    def _plain(self, nodes: list[ast.expr], tensors_too: bool = False) -> _Holds:
        """A plain value that is worked out from these."""
        for node, holds in zip(nodes, self._all(nodes), strict=True):
            if holds is _Holds.DTYPE or (holds and tensors_too):
                self.found.dtypes.add(node)
        return _Holds.OTHER

    def _operator(self, operator: ast.AST, operands: list[ast.expr]) -> _Holds:
        given = self._all(operands)
        op = self.vocabulary.find(self.language.operators.get(type(operator).__name__, ""))
        if op is None or max(given) < _Holds.EXACT:
            pairs = zip(operands, given, strict=True)
            self.found.dtypes.update(node for node, holds in pairs if holds is _Holds.DTYPE)
            return _Holds.OTHER
        return self._step(op, max(given))

    def _call(self, node: ast.Call) -> _Holds:
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        name = getattr(node.func, "id", "")
        if isinstance(node.func, ast.Attribute):
            name, arguments = node.func.attr, [node.func.value, *arguments]
        self.manages_dtypes |= name == _WORKING_DTYPE
        function = self.functions.get(name)
        if function and function.gives in ("number", "plain"):
            return self._plain(arguments, tensors_too=function.gives == "number")
        given = self._all(arguments)
        most, op = max(given, default=_Holds.OTHER), self.vocabulary.find(name)
        is_method = isinstance(node.func, ast.Attribute)
        if name in _NOT_FLOAT_TENSORS or (name == "float" and not is_method):
            self.rounds_on_the_way |= most is _Holds.ROUNDED and name not in ("len", "numel")
            return _Holds.OTHER
        if name in ("float", self.language.roles.convert):
            if ast.unparse(arguments[-1]) in _OTHER_KINDS:
                self.rounds_on_the_way |= most is _Holds.ROUNDED
                return _Holds.OTHER
            self.manages_dtypes |= given[0] >= _Holds.EXACT
            return self._rounding()
        if is_method and name in ("append", "extend", "insert"):
            self._store(arguments[0], most)
        if op is None or not most:
            return most
        if name == "sum" and not is_method and len(arguments) == 1:
            self._rounding()  # it may be Python's, which adds tensors one by one
        if op.family == "elementwise" and op.forward and self._limits & op.forward.callees:
            pairs = zip(arguments, given, strict=True)
            self.found.calls[node] = [each for each, holds in pairs if holds >= _Holds.EXACT]
        return self._step(op, most)

    @property
    def _limits(self) -> set[str]:
        return {name for name, each in self.language.functions.items() if each.gives == "number"}

    def _step(self, op: Op, given: _Holds) -> _Holds:
        self.manages_dtypes |= op.dtype is not None and _WORKING_DTYPE in op.dtype.callees
        if op.spec.view or op.name in self.language.moves:
            return max(given, _Holds.EXACT)
        self.rounds_on_the_way |= given is _Holds.ROUNDED
        if not any(FLOAT in item.kinds for item in op.signature.result.items):
            return _Holds.OTHER
        return given if op.name in self.language.exact else self._rounding()

    def _rounding(self) -> _Holds:
        """Two that do not feed each other still meet in a gradient."""
        self.rounds_on_the_way |= self.has_rounded
        self.has_rounded = True
        self.roundings += 1
        return _Holds.ROUNDED
