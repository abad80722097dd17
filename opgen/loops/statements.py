"""From the body of a `loops` spec to a program."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from opgen.formula import graph as g
from opgen.formula.graph import Plain, Tensor
from opgen.formula.language import Vocabulary
from opgen.formula.plain import expression
from opgen.formula.unroll import Items, Value, is_sequence, several
from opgen.formula.values import MisuseError
from opgen.loops import flow, ir
from opgen.loops.building import LoopBuilder
from opgen.loops.expressions import Cell, Scope, Whole, WiderKindError, widest
from opgen.loops.functions import LoopFunctions
from opgen.spec.code import condition_of
from opgen.spec.op import Op
from opgen.spec.signature import BOOL, FLOAT, INT, TensorType

_NUMBERS = {"int": INT, "float": FLOAT, "Scalar": FLOAT, "bool": BOOL}
_INSTEAD = {
    ast.While: "Write a `for` over a range that is long enough, with an `if` or a `break`.",
    ast.Assert: "Put the condition in `requires`.",
    ast.Raise: "Put the condition in `requires`.",
    ast.Import: "Ops such as `exp` need no import.",
    ast.ImportFrom: "Ops such as `exp` need no import.",
}


@dataclass(frozen=True)
class _Helper:
    node: ast.FunctionDef
    scope: Scope


def result_names(op: Op) -> list[str]:
    return op.spec.outputs or ["out"]


def read(vocabulary: Vocabulary, op: Op) -> tuple[LoopBuilder, ir.Program]:
    assert op.forward is not None
    kinds: dict[object, str] = {}
    while True:
        reader = _Reader(LoopBuilder(vocabulary, op), kinds)
        try:
            return reader.builder, reader.program(op.forward.body)
        except WiderKindError:
            continue
        except MisuseError as error:
            raise op.forward.error(error.node or op.forward.body[0], str(error)) from None


class _Reader(LoopFunctions):
    def program(self, body: list[ast.stmt]) -> ir.Program:
        builder, signature = self.builder, self.builder.op.signature
        scope: dict[str, Any] = {}
        for p in signature.attributes:
            kind = None if p.type.optional else _NUMBERS.get(p.attribute.only or "")
            scope[p.name] = (
                builder.parameter(p.name, kind, p.name) if kind else g.plain(p.name, None)
            )
        for name, code in signature.sizes.items():
            scope[name] = builder.parameter(code, INT, name)
            builder.sizes.add(scope[name])
        inputs = {p.name: self._whole(p.name, p.tensor, "input", scope) for p in signature.inputs}
        pairs = zip(result_names(builder.op), signature.result.items, strict=True)
        results = {name: self._whole(name, item, "result", scope) for name, item in pairs}
        scope |= inputs | results
        for requirement in builder.op.requires:
            # One that a body could not say proves nothing.
            with contextlib.suppress(MisuseError), self.nested() as statements:
                condition = self.condition(
                    condition_of(requirement), {**scope, **dict.fromkeys(inputs, "")}
                )
                builder.given += [] if statements else [condition]
        self.place.facts = self.place.facts.prover.start()
        self._calling: list[ast.FunctionDef] = []
        self._fixed = {*inputs, *results}
        nodes = (x for line in body for x in ast.walk(line))
        self._live = flow.Liveness({x.name: x for x in nodes if isinstance(x, ast.FunctionDef)})
        body = flow.Unjumper().block(body, None, "")
        self._live.before(body, frozenset())
        with self.nested() as statements:
            self._run(body, scope)
        block = tuple(statements)
        if any(shape.batched for shape in signature.shapes.values()):
            block = (ir.For(builder.item, builder.literal(0), builder.items, block),)
        arrays = (tuple(x.array for x in group.values()) for group in (inputs, results))
        return ir.Program(next(arrays), next(arrays), block)

    def _whole(self, name: str, declared: TensorType, role: Any, scope: Scope) -> Whole:
        builder, shape = self.builder, declared.shape
        assert shape is not None
        with self.nested():  # the API function has checked that these are sizes
            sizes = tuple(self.number(expression(entry), scope) for entry in shape.entries)
        if not declared.optional:
            builder.given += [self.make("GtE", x, 0) for x in sizes if x not in builder.sizes]
        own = name if role == "input" or name == "out" else builder.fresh(name)
        array = ir.Array(own, declared.group, (*[builder.items] * shape.batched, *sizes), role)
        before = (builder.item,) * shape.batched
        return Whole(array, sizes, before, self._presence(name) if declared.optional else None)

    def _run(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        for node in body:
            try:
                self._one(node, scope)
            except MisuseError as error:
                error.node = error.node or node
                raise

    def _one(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assign([target], ast.BinOp(left, ast.Add() | ast.Sub() as op, right)) if (
                ast.unparse(target) == ast.unparse(left)
                and not self._live.reads(right) & self._live.helpers.keys()
            ):
                self._update(target, op, right, scope)
            case ast.Assign(targets=targets, value=value):
                self._assign_all(node, targets, value, scope)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self._assign_all(node, [target], value, scope)
            case ast.AugAssign(target=target, op=op, value=value):
                self._update(target, op, value, scope)
            case ast.For():
                self._for(node, scope)
            case ast.If():
                self._if(node, scope)
            case ast.FunctionDef(name=name, args=args):
                if (
                    node.decorator_list
                    or args.vararg
                    or args.kwarg
                    or args.kwonlyargs
                    or args.posonlyargs
                ):
                    raise MisuseError("a helper has plain parameters, and no decorator.")
                if not all(isinstance(x, ast.Constant | ast.UnaryOp) for x in args.defaults):
                    raise MisuseError("a helper's defaults are constants.")
                scope[name] = _Helper(node, scope)
            case ast.Expr(ast.Call(ast.Name(name)) as call) if isinstance(scope.get(name), _Helper):
                self._enter(scope[name], call, scope, for_result=False)
            case ast.Pass() | ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr():
                raise MisuseError("this value is never used. Store results, as in `out[i] = ...`.")
            case _:
                raise MisuseError(
                    f"a body cannot have this statement. {_INSTEAD.get(type(node), self.remedy)}"
                )

    def _anything(self, node: ast.expr, name: str, scope: Scope) -> Any:
        """A value, an array, or a list of those."""
        if isinstance(node, ast.Tuple) and any(
            map(self._may_be_array, node.elts, [scope] * len(node.elts))
        ):
            return [self._anything(x, name, scope) for x in node.elts]
        if isinstance(node, ast.Call) and self._may_be_array(node, scope):
            return self.zeros(node, name, scope)
        return self.array(node, scope) or self.evaluate(node, scope)

    def _may_be_array(self, node: ast.expr, scope: Scope) -> bool:
        is_new = isinstance(node, ast.Call) and ast.unparse(node.func) == "zeros"
        return is_new or bool(self.array(node, scope))

    def _assign_all(
        self, node: ast.stmt, targets: list[ast.expr], source: ast.expr, scope: Scope
    ) -> None:
        names = flow.targets_of(node)
        value = self._anything(source, names[0] if names else "scratch", scope)
        if any(isinstance(scope.get(name), _Carried) for name in names):
            value = self._copies(node, value, scope)
        for target in targets:
            self._give(target, value, scope)

    def _copies(self, node: ast.stmt, value: Any, scope: Scope) -> Any:
        """A carried array takes another by copying it, which is right if no second name is left for that."""
        wholes = [
            x for x in (value if isinstance(value, list) else [value]) if isinstance(x, Whole)
        ]
        names, arrays = flow.targets_of(node), [x.array for x in wholes]
        others = [x for name, x in scope.items() if name in self._live.needed[node] - {*names}]
        is_twice = len(set(arrays)) < len(arrays) or len(getattr(node, "targets", [])) > 1
        if (
            is_twice
            or any(x.role != "scratch" for x in arrays)
            or self._calling
            or any(isinstance(x, Whole) and x.array in arrays for x in others)
        ):
            raise MisuseError(
                "an array would have two names from one iteration to the next. Copy its elements."
            )
        if not isinstance(value, list):
            return value
        for place, x in enumerate(value):
            if isinstance(x, _Carried):
                held = ir.Array(
                    self.builder.fresh(f"old_{x.array.name}"), x.array.kind, x.array.shape
                )
                self.emit(ir.Declare(held, zeroed=False), *self.builder.copying(x.array, held))
                value[place] = Whole(held, x.sizes)
        return value

    def _give(self, target: ast.expr, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            if isinstance(value, Plain) and not is_sequence(value):
                value = [g.plain(f"{value.code}[{i}]", None) for i in range(len(target.elts))]
            items = (
                value
                if isinstance(value, list)
                else several(value)
                if is_sequence(value)
                else [value]
            )
            if len(items) != len(target.elts):
                raise MisuseError(
                    f"{len(items)} values cannot be given to {len(target.elts)} names.", target
                )
            for pair in zip(target.elts, items, strict=True):
                self._give(*pair, scope)
        elif isinstance(target, ast.Name):
            self._name(target, value, scope)
        elif isinstance(value, Whole | list):
            raise MisuseError("an element takes one number.", target)
        else:
            self._put(*self._target(target, scope), self.scalar(value), "set")

    def _name(self, target: ast.Name, value: Any, scope: Scope) -> None:
        name, held = target.id, scope.get(target.id)
        if isinstance(held, Whole) and held.array.role != "scratch" and name in self._fixed:
            raise MisuseError(
                f"{name} stands for one array. Assign to an element, as in {name}[i].", target
            )
        if isinstance(held, _Carried):
            if not isinstance(value, Whole) or (value.sizes, value.array.kind) != (
                held.sizes,
                held.array.kind,
            ):
                raise MisuseError(f"{name} must keep its shape and its kind here.", target)
            self.emit(*self.builder.copying(value.array, held.array))
        elif isinstance(held, Cell):
            if isinstance(value, Whole | list) or is_sequence(value):
                raise MisuseError(
                    f"{name} is carried out of a loop or an `if`, so it holds one number.", target
                )
            self.store(held, self.scalar(value))
        elif isinstance(value, list):
            raise MisuseError("give each array a name of its own.", target)
        elif isinstance(value, Whole):
            if isinstance(value, _Carried):
                raise MisuseError(
                    "an array would have two names from one iteration to the next. Copy its elements."
                )
            scope[name] = value
        else:
            scope[name] = (
                value if isinstance(value, Plain | Items) else self.named(name, self.scalar(value))
            )

    def _target(self, node: ast.expr, scope: Scope) -> tuple[ir.Array, ir.Index]:
        if not isinstance(node, ast.Subscript) or not (whole := self.array(node.value, scope)):
            raise MisuseError(
                "only a name, or an element of a result or of zeros(), can be assigned to.", node
            )
        if whole.array.role == "input":
            raise MisuseError(
                f"{whole.array.name} is an input. Copy it into zeros() to change it.", node
            )
        try:
            return whole.array, self.element(node, whole, scope)
        except MisuseError as error:
            error.node = error.node or node
            raise

    def _put(self, array: ir.Array, index: ir.Index, value: Tensor, how: ir.How) -> None:
        if widest(array.kind, value.type.kind) != array.kind:
            raise MisuseError(
                f"{array.name} is {array.kind}, and this is {value.type.kind}. Use {array.kind.lower()}()."
            )
        self.emit(ir.Store(array, index, self.as_kind(value, array.kind), how))

    def _update(self, target: ast.expr, op: ast.operator, source: ast.expr, scope: Scope) -> None:
        """A sum reads nothing, so that turns which only add to it stay independent."""
        has_helper = bool(self._live.reads(source) & self._live.helpers.keys())
        cell = scope.get(target.id) if isinstance(target, ast.Name) else None
        if isinstance(target, ast.Name) and not isinstance(cell, Cell):
            return self._name(
                target,
                self.evaluate(ast.copy_location(ast.BinOp(target, op, source), source), scope),
                scope,
            )
        array, index = (cell.array, ()) if isinstance(cell, Cell) else self._target(target, scope)
        assert array is not None
        mark = len(self.place.statements)
        before, amount = self.load(array, index), self.number(source, scope)
        is_changed = has_helper and array in ir.stored(self.place.statements[mark:])
        how: ir.How = "set"
        if isinstance(op, ast.Add | ast.Sub) and array.kind != BOOL and not is_changed:
            del self.place.statements[mark]
            amount = self.as_kind(amount, widest(amount.type.kind, INT))
            how, value = "add", amount if isinstance(op, ast.Add) else self.make("USub", amount)
        else:
            value = self.scalar(self._operator(op, [before, amount]))
        if isinstance(cell, Cell):
            self.store(cell, value, how)
        else:
            self._put(array, index, value, how)

    def _cells(self, node: ast.stmt, names: Iterable[str], scope: Scope) -> list[Cell]:
        """Give a place to the names that have a value now, and that `node` may change."""
        made = []
        for name in names:
            held = scope.get(name)
            if (
                isinstance(held, Whole)
                and not isinstance(held, _Carried)
                and held.array.role == "scratch"
            ):
                if sum(isinstance(x, Whole) and x.array is held.array for x in scope.values()) > 1:
                    raise MisuseError(
                        f"{name} is reassigned here, and its array has a second name."
                    )
                scope[name] = _Carried(held.array, held.sizes)
            elif isinstance(held, _Helper) or (
                isinstance(held, Items | Plain) and is_sequence(held)
            ):
                raise MisuseError(
                    f"{name} changes here and is used later, so it must be one number."
                )
            elif not isinstance(held, Cell | Whole | str | None):
                made.append(cell := Cell(name, (node.lineno, node.col_offset, name)))
                with self.nested() as first:
                    self.store(cell, self.scalar(held))
                assert cell.array is not None
                self.emit(ir.Declare(cell.array), *first)
                scope[name] = cell
        return made

    def _settle(self, cells: Iterable[Cell], before: Scope, scope: Scope) -> None:
        """After a loop or an `if`, the names that only it needed a place for are plain again."""
        for cell in cells:
            assert cell.array is not None
            scope[cell.name] = self.load(cell.array)
        for name, held in before.items():
            if isinstance(held, Whole) and isinstance(scope.get(name), _Carried):
                scope[name] = held

    def _for(self, node: ast.For, scope: Scope) -> None:
        names, needed, before = flow.assigned([node]), self._live.needed[node], dict(scope)
        cells = self._cells(node, [x for x in names if x in needed], scope)
        outer = dict(scope)
        for name in names:
            is_kept = name in needed and isinstance(scope.get(name), Cell | Whole)
            if not is_kept and name not in self._fixed:
                unset = f"{name} may have no value here. Assign it before the loop of line {node.lineno}."
                outer[name] = (
                    before[name] if isinstance(before.get(name), Cell | _Carried) else unset
                )
                if name not in needed or name not in before:
                    scope[name] = unset
        inside = dict(scope)

        def turn(value: Value) -> None:
            self._reset(scope, inside)
            self._give(node.target, value, scope)
            self._run(node.body, scope)

        self.loop(node.iter, node.target, before, turn)
        self._reset(scope, outer)
        self._settle(cells, before, scope)

    def _reset(self, scope: Scope, to: Scope) -> None:
        """In place, as helpers hold the scope that they were defined in."""
        scope.clear()
        scope.update(to)

    def _if(self, node: ast.If, scope: Scope) -> None:
        test = self.condition(node.test, scope)
        if isinstance(test, g.Constant) and test.plain.known:
            return self._run(node.body if test.plain.known[0] else node.orelse, scope)
        names, needed, before = flow.assigned([node]), self._live.needed[node], dict(scope)
        sure = flow.surely_assigned([node])
        read = self._live.before([node], frozenset())
        is_set = {
            x
            for x, held in scope.items()
            if isinstance(held, Cell | Whole) or x in read and not isinstance(held, str)
        }
        new = [x for x in names if x in needed & sure - is_set]
        cells = self._cells(node, [x for x in names if x in needed and x not in new], scope)
        late = [Cell(name, (node.lineno, node.col_offset, name)) for name in new]
        outer, blocks = dict(scope), []
        for body, holds in ((node.body, True), (node.orelse, False)):
            scope |= {cell.name: cell for cell in late}
            with self.branch(test, holds) as statements:
                self._run(body, scope)
            blocks.append(tuple(statements))
            self._reset(scope, outer)
        self.emit(*(ir.Declare(cell.array) for cell in late if cell.array), ir.If(test, *blocks))
        for name in names:
            if not isinstance(scope.get(name), Cell | Whole):
                scope[name] = (
                    f"{name} may have no value here. Assign it before the `if` of line {node.lineno}."
                )
        self._settle([*cells, *late], before, scope)

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        helper = scope.get(node.func.id) if isinstance(node.func, ast.Name) else None
        if isinstance(helper, _Helper):
            return self._enter(helper, node, scope, for_result=True)
        return super()._call(node, scope)

    def _enter(self, helper: _Helper, call: ast.Call, scope: Scope, for_result: bool) -> Value:
        node = helper.node
        if node in self._calling:
            raise MisuseError("a helper cannot call itself. Write a loop.")
        names = [x.arg for x in node.args.args]
        given: list[Any] = []
        for arg in call.args:
            is_several = isinstance(arg, ast.Starred)
            given += (
                self.unpacked([arg], scope)
                if is_several
                else [self._anything(arg, "scratch", scope)]
            )
        bound = dict(zip(names, given, strict=False))
        keywords = {x.arg or "": self._anything(x.value, "scratch", scope) for x in call.keywords}
        defaults = zip(reversed(names), reversed(node.args.defaults), strict=False)
        values = {name: self.evaluate(x, {}) for name, x in defaults} | bound | keywords
        if len(given) > len(names) or values.keys() != set(names) or bound.keys() & keywords.keys():
            raise MisuseError(f"{node.name} takes {', '.join(names) or 'nothing'}.")
        body, result = flow.Unjumper().function(node.body)
        self._live.before(body, self._live.reads(result))
        own = {name: f"{name} has no value here." for name in flow.assigned(body)}
        inner = {**helper.scope, flow.RESULT: f"{node.name} returns nothing.", **own}
        for name, value in values.items():
            inner[name] = None
            self._name(
                ast.Name(name),
                Whole(value.array, value.sizes) if isinstance(value, _Carried) else value,
                inner,
            )
        self._calling.append(node)
        self._run(body, inner)
        self._calling.pop()
        if for_result and any(
            x not in flow.surely_assigned(body) for x in self._live.reads(result)
        ):
            raise MisuseError(f"{node.name} must return a value in every branch.")
        return self.evaluate(result, inner) if for_result else g.literal(None)


class _Carried(Whole):
    """A name whose array a loop or an `if` replaces."""
