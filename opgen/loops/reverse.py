"""Reverse mode: from a program to the one that gives its inputs' gradients.

Each block runs again, and then its statements are undone from the last to the first:

    x = f(y)         d_y += d_x * f'(y)
    x = a[i]         d_a[i] += d_x
    a[i] += y        d_y += d_a[i]
    a[i] = y         d_y += d_a[i], and then d_a[i] = 0
    for, if          the same of their blocks, with a loop's turns in the other order

Running a block again writes only the arrays that it declares. It reads the others as they were left,
unless a later store may have changed the element. Such a load is taped where the array is declared.
"""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from opgen.formula import graph as g
from opgen.formula.derive import derive
from opgen.formula.graph import Call, Constant, Detach, Input, Tensor
from opgen.loops import ir
from opgen.loops.building import TYPES, LoopBuilder
from opgen.loops.dependence import Access, Dependence, accesses
from opgen.spec.signature import BOOL, FLOAT


@dataclass(frozen=True)
class Tape:
    array: ir.Array
    index: ir.Index
    of: ir.Array
    loops: tuple[ir.For, ...]  # one for each axis
    unbounded: ir.For | None  # a loop whose turns cannot be counted beforehand


@functools.cache
def _sources(value: Tensor) -> frozenset[Input]:
    """The variables through which a gradient may leave it."""
    if value.type.kind != FLOAT or isinstance(value, Detach):
        return frozenset()
    return frozenset([value] if isinstance(value, Input) else []).union(
        *map(_sources, g.operands(value))
    )


def _moving(
    block: ir.Block, inputs: Iterable[ir.Array], results: Iterable[ir.Array]
) -> set[object]:
    """The variables and the arrays that lie on a gradient's way from a result to an input."""
    steps: list[tuple[object, object]] = []
    for each in ir.walk(block):
        if isinstance(each, ir.Load):
            steps.append((each.array, each.variable))
        elif isinstance(each, ir.Let):
            steps += [(x, each.variable) for x in _sources(each.like or each.value)]
        elif isinstance(each, ir.Store):
            steps += [(x, each.array) for x in _sources(each.value)]
    return _reachable(inputs, steps) & _reachable(results, [(b, a) for a, b in reversed(steps)])


def _reachable(start: Iterable[object], steps: Sequence[tuple[object, object]]) -> set[object]:
    found, count = set(start), 0
    while count != len(found):
        count = len(found)
        for source, target in steps:
            if source in found:
                found.add(target)
    return found


def _depths(block: ir.Block, depth: int = 0) -> dict[ir.Array, int]:
    found = {each.array: depth for each in block if isinstance(each, ir.Declare)}
    for inner in (x for each in block for x in ir.blocks_of(each)):
        found |= _depths(inner, depth + 1)
    return found


class Reverser:
    """`program` is classified. `seeds` has the gradient of each Float result, and `gradients` where to add each input's."""

    def __init__(
        self,
        dependence: Dependence,
        program: ir.Program,
        seeds: dict[ir.Array, ir.Array],
        gradients: dict[ir.Array, ir.Array],
    ) -> None:
        self.builder: LoopBuilder = dependence.builder
        self.dependence, self.seeds, self.gradients = dependence, seeds, gradients
        body = program.body
        self._own = {
            x: ir.Array(x.name, x.kind, x.shape or (self.builder.literal(1),))
            for x in program.results
        }
        for old, new in self._own.items():
            body = ir.moved(body, old, new, lambda index: index or (self.builder.literal(0),))
        self.inputs = program.inputs
        self.body = (*map(ir.Declare, self._own.values()), *body)
        self.moving = _moving(self.body, gradients, [self._own[x] for x in seeds])
        self.adjoints: dict[object, ir.Array] = dict(gradients.items())
        self._reached: set[object] = set()  # the variables that have had a gradient added
        self.tapes: dict[ir.Statement, Tape] = {}
        self._replacing: set[ir.Statement] = set()  # stores to an element that may have been in use
        self._analyse()

    def _analyse(self) -> None:
        by_array: dict[ir.Array, list[Access]] = {}
        for each in accesses(self.body, self.dependence.prover.start()):
            by_array.setdefault(each.statement.array, []).append(each)
        for array, depth in _depths(self.body).items():
            found = by_array.get(array, [])
            follows = functools.partial(self.dependence.follows, order=found, start=depth)
            stores = [x for x in found if x.how != "load"]
            for each in found:
                if each.how == "load" and any(follows(each, store) for store in stores):
                    self.tapes[each.statement] = self._tape(array, each.path[depth:])
                if (
                    each.how == "set"
                    and array in self.moving
                    and any(follows(x, each) for x in stores)
                ):
                    self._replacing.add(each.statement)

    def _tape(self, array: ir.Array, path: Sequence[ir.Statement]) -> Tape:
        builder = self.builder
        loops = tuple(each for each in path if isinstance(each, ir.For))
        counts = [builder.ceiling(builder.make("Sub", x.stop, x.start)) for x in loops]
        shape = tuple(count or builder.literal(0) for count in counts)
        tape = ir.Array(builder.fresh(f"taped_{builder.stem(array.name)}"), array.kind, shape)
        index = tuple(builder.make("Sub", x.variable, x.start) for x in loops)
        unbounded = next((x for x, count in zip(loops, counts, strict=True) if count is None), None)
        return Tape(tape, index, array, loops, unbounded)

    def program(self) -> ir.Program:
        before: list[ir.Statement] = []
        changed = ir.loaded(self.body) | {
            x.array for x in self._replacing if isinstance(x, ir.Store)
        }
        for result, seed in self.seeds.items():
            own = self._own[result]
            if own in changed or not result.shape:
                self.adjoints[own] = ir.Array(self.builder.fresh(f"d_{own.name}"), FLOAT, own.shape)
                element, first = self.builder.variable(seed.name, FLOAT), (self.builder.literal(0),)
                single = (ir.Load(element, seed), ir.Store(self.adjoints[own], first, element))
                before.append(ir.Declare(self.adjoints[own], zeroed=False))
                before += self.builder.copying(seed, self.adjoints[own]) if result.shape else single
            else:
                self.adjoints[own] = seed
        body = (*before, *self._both_ways(self.body))
        return ir.Program(
            (*self.seeds.values(), *self.inputs), tuple(self.gradients.values()), body
        )

    def _both_ways(self, block: ir.Block) -> ir.Block:
        own = {each.array for each in block if isinstance(each, ir.Declare)}
        tapes = [ir.Declare(x.array, zeroed=False) for x in self.tapes.values() if x.of in own]
        again = self._again(block, ir.declared(block), own)
        declared = []
        for each in block:
            if (
                isinstance(each, ir.Declare)
                and each.array in self.moving
                and each.array not in self.adjoints
            ):
                self.adjoints[each.array] = replace(
                    each.array, name=self._adjoint_name(each.array.name)
                )
                declared.append(ir.Declare(self.adjoints[each.array]))
            elif isinstance(each, ir.Let | ir.Load) and each.variable in self.moving:
                self.adjoints[each.variable] = ir.Array(
                    self._adjoint_name(each.variable.name), FLOAT, ()
                )
                self._reached.discard(each.variable)
                declared.append(ir.Declare(self.adjoints[each.variable]))
        undone = [new for each in reversed(block) for new in self._undone(each)]
        for each in declared:  # a variable or an array may be defined again in another block
            self.adjoints = {key: x for key, x in self.adjoints.items() if x is not each.array}
        return *tapes, *again, *declared, *undone

    def _adjoint_name(self, name: str) -> str:
        return self.builder.fresh(f"d_{self.builder.stem(name)}".removesuffix("_now"))

    def _again(
        self, block: ir.Block, written: Collection[ir.Array], taped: Collection[ir.Array]
    ) -> ir.Block:
        done: list[ir.Statement] = []
        for each in block:
            tape = self.tapes.get(each)
            if isinstance(each, ir.Load) and tape and each.array not in written:
                done.append(ir.Load(each.variable, tape.array, tape.index))
            elif not isinstance(each, ir.Store) or each.array in written:
                done.append(ir.with_blocks(each, lambda inner: self._again(inner, written, taped)))
            if isinstance(each, ir.Load) and tape and each.array in taped:
                done.append(ir.Store(tape.array, tape.index, each.variable))
        return tuple(done)

    def _undone(self, each: ir.Statement) -> list[ir.Statement]:
        match each:
            case ir.Let() if each.variable in self._reached:
                arrived = self._arrived(self.adjoints[each.variable], ())
                return [arrived, *self._passed_on(each.like or each.value, arrived.variable)]
            case ir.Load() if each.variable in self._reached:
                arrived = self._arrived(self.adjoints[each.variable], ())
                return [
                    arrived,
                    ir.Store(self.adjoints[each.array], each.index, arrived.variable, "add"),
                ]
            case ir.Store() if each.array in self.moving:
                adjoint, zero = self.adjoints[each.array], self.builder.literal(0, FLOAT)
                arrived = self._arrived(adjoint, each.index)
                cleared = [ir.Store(adjoint, each.index, zero)] * (each in self._replacing)
                return [arrived, *cleared, *self._passed_on(each.value, arrived.variable)]
            case ir.For():
                return [
                    replace(
                        each,
                        body=self._both_ways(each.body),
                        descending=each.descending != each.is_sequential,
                    )
                ]
            case ir.If():
                return [ir.with_blocks(each, self._both_ways)]
        return []

    def _arrived(self, adjoint: ir.Array, index: ir.Index) -> ir.Load:
        name = self.builder.stem(adjoint.name) + "_value" * bool(index)
        return ir.Load(self.builder.variable(name, FLOAT), adjoint, index)

    def _passed_on(self, value: Tensor, grad: Input) -> list[ir.Statement]:
        builder, stores = self.builder, list[ir.Statement]()
        for variable in sorted(_sources(value) & self.moving, key=builder.order.__getitem__):
            term = builder.in_any_case(functools.partial(derive, builder, value, variable, grad))
            if g.number_in(term) != 0:
                self._reached.add(variable)
                stores.append(
                    ir.Store(self.adjoints[variable], (), self._unless_unused(term, grad), "add")
                )
        return stores

    def _unless_unused(self, term: Tensor, grad: Input) -> Tensor:
        """A value that no result took gets 0, which an infinite slope must not make NaN."""
        builder = self.builder

        def is_finite(node: Tensor) -> bool:
            if builder.symbol(node) == "Div":
                divisor = g.operands(node)[1]
                return isinstance(divisor, Constant) or divisor in builder.parameters
            return not isinstance(node, Call) or node.op in builder.language.rows.cheap

        if all(map(is_finite, g.walk(term))):
            return term
        is_nan = g.call(builder.language.roles.is_nan, (term,), TYPES[BOOL])
        is_unused = builder.make("BitAnd", builder.make("Eq", grad, 0), is_nan)
        return builder.make("where", is_unused, 0, term)
