"""The schedule for a CPU: one axis of the grid goes innermost, where a compiler vectorises it.

A function then does a short run of that axis, its lanes. Loops and branches that all lanes take alike
stay outside the loops over the lanes, and a value that crosses from one of those to another is a row.
Where no axis of the grid pays, an inner loop may go innermost in the same way, whole.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from opgen.formula.graph import Input, Tensor, number_in
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.dependence import Dependence
from opgen.loops.launches import Launch, with_totals
from opgen.loops.nesting import can_be_axis
from opgen.loops.strides import Variation, work_of
from opgen.loops.tidying import without_unused
from opgen.loops.transposing import transposed, with_weights_moved
from opgen.spec.signature import FLOAT, INT

_TURNS, _WIDTH = 16, 10  # guesses: of any loop, and at what a vector gains
_COSTLY = 12
_DISTANCES = {"none": 0, "unit": 0, "near": 2, "data": 2, "far": 5}  # what an access then costs


@dataclass(frozen=True)
class Lanes:
    axis: int
    count: Input
    transposed: Mapping[ir.Array, tuple[int, ...]]
    weights: Mapping[ir.Array, int]


def with_lanes(dependence: Dependence, launch: Launch) -> tuple[Launch, Lanes | None]:
    """In the launch that comes out, the axis's variable is that of the first lane."""
    builder = dependence.builder
    body = dependence.classified(launch.body, launch.facts(dependence))
    count = builder.variable("lanes", INT)
    # Plain passes over a row are vectors as they are, and from 32 elements a copy only slows them.
    is_row = all(_is_plain_pass(x) for x in ir.walk(body) if isinstance(x, ir.For))

    def cost(axis: int, moves_weights: bool = True) -> float:
        variable = launch.grid[axis][0]
        block, copied = transposed(launch, body, variable, count)
        if moves_weights:
            block, _ = with_weights_moved(builder, launch, block, variable)
        total = _cost(builder, block, Variation(builder, block, variable))
        total += len(copied) * _TURNS * _DISTANCES["far" if is_row else "near"]
        return total * (1.5 if variable is builder.item else 1)  # it may have one item

    axes = [axis for axis, (x, _) in enumerate(launch.grid) if x is not builder.sample]
    # Moving a weight pays only in a batch, so it never decides whether there are lanes.
    without_lanes = _cost(builder, body, None)
    if all(cost(axis, False) > without_lanes for axis in axes):
        body = with_totals(builder, _with_inner_lanes(builder, body), launch.facts(dependence))
        return replace(launch, body=body), None
    best = min(reversed(axes), key=cost)
    variable, size = launch.grid[best]
    body, copied = transposed(launch, body, variable, count)
    body, weights = with_weights_moved(builder, launch, body, variable)
    names = {array.name for array, along in launch.sums.items() if best in along}
    shared = {array for array in ir.stored(body) if array.name in names}
    sinker = _Sinker(builder, Variation(builder, body, variable), count, shared, {*copied})
    first = builder.variable(f"first_{builder.stem(variable.name)}", INT)
    grid = (*launch.grid[:best], (first, size), *launch.grid[best + 1 :])
    launch = replace(launch, grid=grid)
    body = with_totals(builder, sinker.sunk(body, first), launch.facts(dependence))
    return replace(launch, body=body), Lanes(best, count, copied, weights)


def _is_plain_pass(loop: ir.For) -> bool:
    return not (loop.is_sequential or ir.has_loop(loop.body)) and number_in(loop.stop) is None


def _with_inner_lanes(builder: LoopBuilder, block: ir.Block) -> ir.Block:
    done: list[ir.Statement] = []
    for each in block:
        if isinstance(each, ir.For) and _cost_sunk(builder, each) < _cost_as_it_is(builder, each):
            along = Variation(builder, each.body, each.variable)
            sinker = _Sinker(builder, along, each.stop, {*each.verdict.shared}, set())
            # What all the lanes share would otherwise run even where there are none.
            done.append(ir.If(builder.make("Gt", each.stop, 0), sinker.sunk(each.body, each.start)))
        else:
            done.append(ir.with_blocks(each, lambda inner: _with_inner_lanes(builder, inner)))
    return tuple(done)


def _cost_sunk(builder: LoopBuilder, loop: ir.For) -> float:
    """Of a loop round other loops, with its turns as the lanes."""
    is_plain = number_in(loop.start) == 0 and all(x.is_cell for x in ir.declared(loop.body))
    if not (is_plain and ir.has_loop(loop.body) and can_be_axis(builder, loop)):
        return math.inf
    along = Variation(builder, loop.body, loop.variable)
    return _TURNS * (_TURNS + _cost(builder, loop.body, along))


def _cost_as_it_is(builder: LoopBuilder, loop: ir.For) -> float:
    if loop.is_sequential or ir.has_loop(loop.body):
        return _TURNS * _cost(builder, loop.body, None)
    return _TURNS * (1 + _cost(builder, loop.body, Variation(builder, loop.body, loop.variable)))


def _cost(builder: LoopBuilder, block: ir.Block, lanes: Variation | None) -> float:
    """For each point, with these lanes; or with none, and vectors only in the inner loops."""
    total = 0.0
    for each in block:
        inner, turns = lanes, _TURNS if isinstance(each, ir.For) else 1
        if lanes and lanes.varies(each) and ir.has_loop([each]):
            inner = None
        if not lanes and isinstance(each, ir.For):
            total += min(_cost_as_it_is(builder, each), _cost_sunk(builder, each))
        else:
            total += turns * sum(_cost(builder, x, inner) for x in ir.blocks_of(each))
        work = work_of(builder, each)
        if lanes and not lanes.varies(each):
            total += work / _WIDTH / _WIDTH
        elif lanes and not isinstance(each, ir.Check):
            total += _DISTANCES[lanes.step(each)] if isinstance(each, ir.Load | ir.Store) else 0
            total += work / _WIDTH
        else:
            total += work
    return total


class _Sinker:
    def __init__(
        self,
        builder: LoopBuilder,
        lanes: Variation,
        count: Tensor,
        shared: set[ir.Array],
        copied: set[ir.Array],
    ) -> None:
        self.builder, self.lanes, self.shared, self.copied = builder, lanes, shared, copied
        self.lane, self.count = builder.variable("lane", INT), count

    def sunk(self, body: ir.Block, first: Tensor) -> ir.Block:
        place = ir.Let(self.lanes.variable, self.builder.make("Add", first, self.lane))
        return self.block(body, {place.variable: place})

    def block(self, block: ir.Block, homes: Mapping[Input, ir.Statement]) -> ir.Block:
        """`homes` has, for each varying variable from outside, the statement that gives it in a lane."""
        parts, homes, done = self._grouped(block), dict(homes), list[ir.Statement]()
        for place, part in enumerate(parts):
            if isinstance(part, list):
                rest = [
                    x
                    for each in parts[place + 1 :]
                    for x in (each if isinstance(each, list) else [each])
                ]
                done += self._over_lanes(part, rest, homes)
            else:
                done.append(ir.with_blocks(part, lambda inner: self.block(inner, homes)))
        whole = tuple(done)
        for declare in reversed([x for x in block if isinstance(x, ir.Declare)]):
            array = declare.array
            users = [x for x in whole if array in ir.loaded([x]) | ir.stored([x])]
            if array not in self.lanes.varying:
                whole = (declare, *whole)
            elif (
                array.is_cell
                and len(users) == 1
                and getattr(users[0], "variable", None) is self.lane
            ):
                whole = tuple(
                    ir.with_blocks(x, (declare,).__add__) if x in users else x for x in whole
                )
            else:
                wide = self.builder.reshaped(array, (*array.shape, self.count))
                whole = ir.moved((declare, *whole), array, wide, lambda index: (*index, self.lane))
        return whole

    def _over_lanes(
        self, group: list[ir.Statement], rest: list[ir.Statement], homes: dict[Input, ir.Statement]
    ) -> ir.Block:
        rows, kept, later = list[ir.Statement](), list[ir.Statement](), ir.used(rest)
        body = [*self._fetched(ir.used(group) - ir.defined(group), homes), *group]
        for place, each in enumerate(group):
            if isinstance(each, ir.Let | ir.Load) and self._is_cheap(
                each, [*group[place:], *rest], homes
            ):
                homes[each.variable] = each
            elif isinstance(each, ir.Let | ir.Load) and each.variable in later:
                name = self.builder.fresh(f"{self.builder.stem(each.variable.name)}_row")
                row = ir.Array(name, each.variable.type.kind, (self.count,))
                rows.append(ir.Declare(row, zeroed=False))
                kept.append(ir.Store(row, (self.lane,), each.variable))
                homes[each.variable] = ir.Load(each.variable, row, (self.lane,))
        block = (*body, *kept)
        for array in self.copied:
            block = ir.moved(block, array, array, lambda index: (*index[:-1], self.lane))
        needed = without_unused([*block])
        loop = ir.For(
            self.lane,
            self.builder.literal(0),
            self.count,
            needed,
            is_spread=self._are_apart(needed),
        )
        return (*rows, loop) if needed else ()

    def _are_apart(self, body: ir.Block) -> bool:
        """Whether no two lanes can have one element. An add at one place becomes a total."""
        places: dict[ir.Array, set[ir.Index]] = {}
        for each in ir.walk(body):
            if isinstance(each, ir.Check | ir.For):
                return False
            if isinstance(each, ir.Store) and each.array in self.shared:
                is_total = ir.defined(body).isdisjoint(
                    x for i in each.index for x in ir.variables_in(i)
                )
                if not is_total and self.lanes.step(each) != "unit":
                    return False
                places.setdefault(each.array, set()).update([] if is_total else [each.index])
        return all(len(indices) < 2 for indices in places.values())

    def _is_cheap(
        self, each: ir.Let | ir.Load, rest: list[ir.Statement], homes: Mapping[Input, ir.Statement]
    ) -> bool:
        """Whether it is done again where it is needed. An index is, so that the compiler sees how it moves."""
        if isinstance(each, ir.Load):
            is_short = not self.lanes.is_far(each) and each.array not in ir.stored(rest)
        else:
            is_short = each.variable.type.kind != FLOAT and work_of(self.builder, each) < _COSTLY
        return is_short and all(
            isinstance(homes.get(x), ir.Let) for x in ir.used([each]) & self.lanes.varying
        )

    def _fetched(
        self, needed: set[Input], homes: Mapping[Input, ir.Statement]
    ) -> list[ir.Statement]:
        found: list[ir.Statement] = []
        for variable, home in reversed(list(homes.items())):
            if variable in needed:
                found.insert(0, home)
                needed = needed | ir.used([home])
        return found

    def _grouped(self, block: ir.Block) -> list[ir.Statement | list[ir.Statement]]:
        """The statements that all lanes share, and lists of those that go in one loop over them."""
        parts: list[ir.Statement | list[ir.Statement]] = []
        # A scatter keeps its loop scalar. Sums may be regrouped, so those go last, in a loop of their own.
        scatters = [x for x in block if self._only_scatters(x)]
        if sum(work_of(self.builder, x) for x in block) < 4 * _COSTLY:
            scatters = []
        for each in (x for x in block if not isinstance(x, ir.Declare) and x not in scatters):
            group = parts[-1] if parts and isinstance(parts[-1], list) else None
            if not self._is_in_lane(each):
                is_guarded = any(isinstance(x, ir.Check) for x in ir.walk(group or ()))
                may_pass = isinstance(each, ir.Let) or (
                    isinstance(each, ir.Load) and not is_guarded
                )
                parts.insert(len(parts) - bool(group and may_pass), each)
            elif (
                group
                and not self._would_hinder(group, [each])
                and not self._would_hinder([each], group)
            ):
                group.append(each)
            else:
                parts.append([each])
        return parts + [scatters] * bool(scatters)

    def _only_scatters(self, each: ir.Statement) -> bool:
        if isinstance(each, ir.If):
            inner = (*each.then, *each.otherwise)
            return bool(inner) and all(map(self._only_scatters, inner))
        return (
            isinstance(each, ir.Store)
            and each.array in self.shared
            and self.lanes.step(each) == "data"
        )

    def _is_in_lane(self, each: ir.Statement) -> bool:
        if self.lanes.varies(each):
            return True
        if not isinstance(each, ir.If) or ir.has_loop([each]):
            return False
        stored = ir.stored([each])
        is_choice = bool(stored) and all(x.is_cell and x in self.lanes.varying for x in stored)
        return (
            is_choice
            and not any(self._is_slow([each]))
            and sum(work_of(self.builder, x) for x in ir.walk([each])) < _COSTLY
        )

    def _is_slow(self, block: list[ir.Statement]) -> list[bool]:
        return [isinstance(x, ir.Check) or self.lanes.is_far(x) for x in ir.walk(block)]

    def _would_hinder(self, first: list[ir.Statement], second: list[ir.Statement]) -> bool:
        """A check or a far access may keep a loop scalar, and should not take slow maths with it."""
        return any(self._is_slow(first)) and any(
            work_of(self.builder, x) > _COSTLY and self._is_float(x) for x in ir.walk(second)
        )

    def _is_float(self, each: ir.Statement) -> bool:
        return any(x.type.kind == FLOAT for x in ir.values_of(each))
