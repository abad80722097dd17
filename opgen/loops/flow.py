"""A body's control flow, on its syntax: jumps become branches, and which names are still needed."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence

from opgen.formula.values import MisuseError

RESULT = "_result"
_RETURNED = ast.Name("_returned", ast.Load())
_Jump = ast.Return | ast.Continue | ast.Break
_MOST_COPIES = 2_000  # of statements


def own_statements(body: Iterable[ast.stmt], in_loops: bool = True) -> Iterator[ast.stmt]:
    """Not those of its helpers."""
    for node in body:
        yield node
        if isinstance(node, ast.If) or (in_loops and isinstance(node, ast.For)):
            yield from own_statements([*node.body, *node.orelse], in_loops)


def _returns(body: Iterable[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Return) for node in own_statements(body))


def _assignment(name: str, value: ast.expr, like: ast.stmt) -> ast.stmt:
    made = ast.Assign([ast.Name(name, ast.Store())], value)
    return ast.fix_missing_locations(ast.copy_location(made, like))


class Unjumper:
    """What follows an `if` with a jump in it moves into the branches that do not jump."""

    def __init__(self) -> None:
        self._count = 0

    def function(self, body: Sequence[ast.stmt]) -> tuple[list[ast.stmt], ast.expr]:
        """A helper's statements, and then its result."""
        given = [x.value for x in own_statements(body) if isinstance(x, ast.Return)]
        lengths = {len(x.elts) if isinstance(x, ast.Tuple) else None for x in given}
        length = lengths.pop() if len(lengths) == 1 else None
        names = [
            ast.Name(f"{RESULT}_{'abcdefgh'[i % 8] * (i // 8 + 1)}") for i in range(length or 0)
        ]
        result = ast.Tuple(list(names)) if names else ast.Name(RESULT)
        if any(isinstance(x, ast.For) and _returns(x.body) for x in own_statements(body)):
            targets: list[ast.expr] = [*names] or [result]
            first = [
                _assignment(ast.unparse(x), ast.Constant(False), body[0])
                for x in (*targets, _RETURNED)
            ]
            body = [*first, *self._breaking(body, result, in_loop=False)]
        return self.block(body, result, ""), result

    def _breaking(
        self, body: Sequence[ast.stmt], result: ast.expr, in_loop: bool
    ) -> list[ast.stmt]:
        """A `return` in a loop breaks out of each loop in turn."""
        done: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.Return) and in_loop:
                flag = _assignment(_RETURNED.id, ast.Constant(True), node)
                made = [*self._jump(node, result, ""), flag, ast.Break()]
            elif isinstance(node, ast.For) and _returns(node.body):
                loop = ast.For(
                    node.target, node.iter, self._breaking(node.body, result, True), node.orelse
                )
                made = [
                    loop,
                    ast.If(_RETURNED, [ast.Break() if in_loop else ast.Return(result)], []),
                ]
            elif isinstance(node, ast.If):
                made = [
                    ast.If(
                        node.test,
                        *(self._breaking(x, result, in_loop) for x in (node.body, node.orelse)),
                    )
                ]
            else:
                made = [node]
            done += [ast.fix_missing_locations(ast.copy_location(x, node)) for x in made]
        return done

    def block(
        self, body: Sequence[ast.stmt], result: ast.expr | None, going: str
    ) -> list[ast.stmt]:
        done: list[ast.stmt] = []
        for place, node in enumerate(body):
            self._count += 1
            if self._count > _MOST_COPIES:
                raise MisuseError("there are too many jumps here. Use `else`, or helpers.", node)
            if isinstance(node, _Jump):
                return done + self._jump(node, result, going)
            if isinstance(node, ast.For):
                done += self._loop(node)
            elif isinstance(node, ast.If):
                jumps = any(isinstance(x, _Jump) for x in own_statements([node], in_loops=False))
                rest = body[place + 1 :] if jumps else []
                sides = (self.block([*x, *rest], result, going) for x in (node.body, node.orelse))
                done.append(ast.copy_location(ast.If(node.test, *sides), node))
                if jumps:
                    return done
            else:
                done.append(node)
        return done

    def _jump(self, node: _Jump, result: ast.expr | None, going: str) -> list[ast.stmt]:
        if not isinstance(node, ast.Return):
            if not going:
                raise MisuseError("this is outside a loop.", node)
            return [_assignment(going, ast.Constant(False), node)] * isinstance(node, ast.Break)
        if result is None:
            raise MisuseError("only a helper returns. Store results in `out`.", node)
        if isinstance(result, ast.Tuple) and isinstance(node.value, ast.Tuple):
            pairs = zip(result.elts, node.value.elts, strict=True)
            return [_assignment(ast.unparse(name), value, node) for name, value in pairs]
        return [_assignment(RESULT, node.value, node)] if node.value else []

    def _loop(self, node: ast.For) -> list[ast.stmt]:
        if node.orelse:
            raise MisuseError("a loop here has no `else`.", node.orelse[0])
        going = f"_going{'_' * node.col_offset}"
        body, before = self.block(node.body, None, going), []
        if any(isinstance(x, ast.Break) for x in own_statements(node.body, in_loops=False)):
            before = [_assignment(going, ast.Constant(True), node)]
            # Through other names, so that after a `break` the loop's own keep their values.
            turn = ast.parse(ast.unparse(_marked(node.target)), mode="eval").body
            body = [ast.Assign([node.target], turn), *body]
            node = ast.copy_location(ast.For(_marked(node.target), node.iter, [], []), node)
            body = [ast.If(ast.Name(going, ast.Load()), body, [])]
        loop = ast.copy_location(ast.For(node.target, node.iter, body, []), node)
        return [*before, ast.fix_missing_locations(loop)]


def _marked(target: ast.expr) -> ast.expr:
    if isinstance(target, ast.Tuple | ast.List):
        return ast.Tuple([_marked(x) for x in target.elts], ast.Store())
    return ast.Name(f"_{target.id}", ast.Store()) if isinstance(target, ast.Name) else target


def targets_of(node: ast.AST) -> list[str]:
    """The names that a statement itself, or a target, binds."""
    match node:
        case ast.Name(id=name) | ast.FunctionDef(name=name):
            return [name]
        case ast.Tuple(elts=parts) | ast.List(elts=parts) | ast.Assign(targets=parts):
            return [name for part in parts for name in targets_of(part)]
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target) | ast.For(target=target):
            return targets_of(target)
    return []


def assigned(body: Iterable[ast.stmt]) -> list[str]:
    return list(dict.fromkeys(name for node in own_statements(body) for name in targets_of(node)))


def surely_assigned(body: Iterable[ast.stmt]) -> set[str]:
    names: set[str] = set()
    for node in body:
        if isinstance(node, ast.If):
            names |= surely_assigned(node.body) & surely_assigned(node.orelse)
        elif not isinstance(node, ast.For):
            names.update(targets_of(node))
    return names


class Liveness:
    """`needed` has the names that may be read after a statement, or at the start of a loop's turn."""

    def __init__(self, helpers: Mapping[str, ast.FunctionDef]) -> None:
        self.helpers = helpers
        self.needed: dict[ast.stmt, frozenset[str]] = {}

    def reads(self, node: ast.AST, seen: frozenset[str] = frozenset()) -> frozenset[str]:
        """A call of a helper reads the names that the helper sees."""
        if isinstance(node, ast.Name):
            if isinstance(getattr(node, "ctx", None), ast.Store):
                return frozenset()
            if (helper := self.helpers.get(node.id)) is None or node.id in seen:
                return frozenset([node.id])
            own = {*assigned(helper.body), *(x.arg for x in helper.args.args)}
            return (self.reads(helper, seen | {node.id}) - own) | {node.id}
        found = frozenset().union(*(self.reads(x, seen) for x in ast.iter_child_nodes(node)))
        if isinstance(node, ast.GeneratorExp | ast.ListComp):
            own = {name for clause in node.generators for name in targets_of(clause.target)}
            return (found - own) | self.reads(node.generators[0].iter, seen)
        return found

    def before(self, body: Sequence[ast.stmt], live: frozenset[str]) -> frozenset[str]:
        for node in reversed(body):
            # A statement stands in both branches where it followed a jump.
            self.needed[node] = self.needed.get(node, frozenset()) | live
            if isinstance(node, ast.If):
                sides = self.before(node.body, live) | self.before(node.orelse, live)
                live = sides | self.reads(node.test)
            elif isinstance(node, ast.For):
                while (more := self.before(node.body, live) - {*targets_of(node)}) - live:
                    live |= more
                self.needed[node] |= live
                live |= self.reads(node.iter)
            elif isinstance(node, ast.AugAssign):
                live = live | self.reads(node) | {*targets_of(node)}
            else:
                reads = frozenset() if isinstance(node, ast.FunctionDef) else self.reads(node)
                live = (live - {*targets_of(node)}) | reads
        return live
