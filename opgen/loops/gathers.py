"""Turning a scatter into a gather, by solving its index for a loop's variable.

`x_grad[i + p] += v` over `i` and `p` becomes a launch over each place `u`, which adds up `v` for each
`p` at `i = u - p`. A GPU then needs no shared sum.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from opgen.formula import graph as g
from opgen.formula.graph import Input, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.dependence import Access, Dependence, accesses
from opgen.loops.launches import Launch, Schedule, without_zeroing
from opgen.loops.nesting import can_be_axis
from opgen.loops.tidying import pruned
from opgen.spec.signature import INT

_MOST_STORES = 4
_SHORT = 9  # a loop of so few turns takes them all, so that it can be unrolled


def gathered(dependence: Dependence, schedule: Schedule) -> Schedule:
    launches, scratch = list[Launch](), list(schedule.scratch)
    for launch in schedule.launches:
        launches += _Gatherer(dependence, launch).launches(scratch) if launch.sums else [launch]
    return without_zeroing(replace(schedule, launches=tuple(launches), scratch=tuple(scratch)))


class _Gatherer:
    """The body is a `prelude`, and then a nest of loops round `inner`. Either may be missing."""

    def __init__(self, dependence: Dependence, launch: Launch) -> None:
        self.dependence, self.builder, self.launch = dependence, dependence.builder, launch
        self.loops: dict[Input, Tensor] = dict(launch.grid)
        self.prelude: ir.Block = ()
        self.inner = dependence.classified(launch.body, launch.facts(dependence))
        while isinstance(last := self.inner[-1], ir.For) and can_be_axis(self.builder, last):
            before = self.inner[:-1]
            is_first = len(self.loops) == len(launch.grid)
            if g.number_in(last.start) != 0 or not (
                is_first or all(isinstance(x, ir.Let | ir.Load) for x in before)
            ):
                break
            self.prelude, self.inner = (
                (before, last.body) if is_first else (self.prelude, (*before, *last.body))
            )
            self.loops[last.variable] = last.stop

    def launches(self, scratch: list[ir.Declare]) -> list[Launch]:
        launch, builder = self.launch, self.builder
        touched = ir.loaded(self.inner) | ir.stored(self.inner)
        changing = ir.stored(launch.body) - ir.declared(self.inner)
        has_check = any(isinstance(x, ir.Check) for x in ir.walk(launch.body))
        if has_check or ir.loaded(self.inner) & changing or touched & ir.declared(self.prelude):
            return [launch]
        pure, computed = self._from_inputs()
        shape, place = tuple(size for _, size in launch.grid), tuple(x for x, _ in launch.grid)
        kept = {
            x: ir.Array(builder.fresh(f"kept_{builder.stem(x.name)}"), x.type.kind, shape)
            for x in computed
        }
        whole = (*(ir.Load(x, array, place) for x, array in kept.items()), *pure, *self.inner)
        found = [*accesses(whole, self.dependence.prover.start())]
        gathers, gone = list[Launch](), list[ir.Statement]()
        for array in launch.sums.keys() - ir.stored(self.prelude):
            stores = [x for x in found if x.statement.array is array]
            solved = [self._gather(x, whole) for x in stores[:_MOST_STORES]]
            if len(solved) == len(stores) and all(solved):
                gathers += filter(None, solved)
                gone += (x.statement for x in stores)
        if not gathers:
            return [launch]
        gathers.sort(key=lambda each: min(x.name for x in ir.stored(each.body) if not x.is_cell))
        done = {x.array for x in gone if isinstance(x, ir.Store)}
        used = {
            x: array
            for x, array in kept.items()
            if any(array in ir.loaded(each.body) for each in gathers)
        }
        scratch += [ir.Declare(array, zeroed=False) for array in used.values()]
        rest = (*launch.body, *(ir.Store(array, place, x) for x, array in used.items()))
        body = pruned(rest, ir.stored(rest) - ir.declared(rest) - done, keeps_checks=True)
        sums = {array: axes for array, axes in launch.sums.items() if array not in done}
        return [*[Launch(launch.grid, body, sums)] * bool(body), *gathers]

    def _from_inputs(self) -> tuple[list[ir.Statement], list[Input]]:
        """The prelude's statements that need only the inputs, and its other variables."""
        pure, computed = list[ir.Statement](), list[Input]()
        for each in self.prelude:
            if isinstance(each, ir.Let | ir.Load):
                is_read = isinstance(each, ir.Let) or each.array.role == "input"
                if is_read and ir.used([each]).isdisjoint(computed):
                    pure.append(each)
                else:
                    computed.append(each.variable)
        return pure, computed

    def _gather(self, access: Access, whole: ir.Block) -> Launch | None:
        builder, store = self.builder, access.statement
        assert isinstance(store, ir.Store)
        if any(
            ir.variables_in(x) - self.loops.keys() - builder.parameters.keys() for x in access.index
        ):
            return None
        grid, index = [], list[Tensor]()
        solved: list[tuple[ir.Let, list[Tensor]]] = []  # each with what says that it is a turn
        make, zero = builder.make, builder.literal(0)
        left: dict[Input, tuple[Tensor, Tensor]] = {
            x: (zero, size) for x, size in self.loops.items()
        }
        places = (x for each in accesses(whole, self.dependence.prover.start()) for x in each.index)
        uses = Counter(variable for x in places for variable in ir.variables_in(x))
        for axis, (place, size) in enumerate(zip(access.index, store.array.shape, strict=True)):
            steps = self._steps(place)
            others = {
                x for k, each in enumerate(access.index) if k != axis for x in ir.variables_in(each)
            }
            if steps is None or len(steps) > 2 or others & steps.keys():
                return None
            if place in steps or not steps:
                grid += [(x, left.pop(x)[1]) for x in steps]
                index.append(place)
                continue
            # The other is best a window's short loop, which comes up in fewer indices.
            (variable, step), *rest = sorted(
                steps.items(), key=lambda x: (g.number_in(x[1]) != 1, -uses[x[0]])
            )
            count, target = left.pop(variable)[1], builder.variable("at", INT)
            grid.append((target, size))
            index.append(target)
            gap = make("Sub", target, _with_zero(builder, place, variable))
            guards = [make("Eq", make("Mult", variable, step), gap)] * (g.number_in(step) != 1)
            guards += [make("GtE", variable, 0), make("Lt", variable, count)]
            solved.append((ir.Let(variable, make("FloorDiv", gap, step)), guards))
            for other, its_step in rest:  # it takes only the turns that leave `variable` in range
                reach = _with_zero(builder, gap, other)
                least = make("Sub", reach, make("Mult", make("Sub", count, 1), step))
                start = make("FloorDiv", make("Sub", make("Add", least, its_step), 1), its_step)
                stop = make("Add", make("FloorDiv", reach, its_step), 1)
                most = left[other][1]
                is_short = make("LtE", most, _SHORT)
                left[other] = (
                    make("where", is_short, 0, make("max", start, 0)),
                    make("where", is_short, most, make("min", most, stop)),
                )
        # A few elements that each take very many terms are better left to all the threads.
        if len(left) >= len(grid) and (len(left) > 2 or len(grid) < 2 or builder.item in left):
            return None
        total = builder.cell("total", store.array.kind)
        added = ir.rewritten(
            whole, lambda x: [ir.Store(total, (), store.value, "add") if x is store else x]
        )
        body = pruned(added, [total], keeps_checks=True)
        # Each is tested as far out as it can be, so that the innermost loop does the least.
        for turn in (*reversed(left), None):
            for let, guards in [x for x in solved if turn is None or turn in ir.used([x[0]])]:
                solved.remove((let, guards))
                body = (let, ir.If(builder.joined("BitAnd", guards), body))
            body = (ir.For(turn, *left[turn], body),) if turn else body
        value = ir.Load(builder.variable("sum", total.kind), total)
        end = (value, ir.Store(store.array, tuple(index), value.variable, "add"))
        return Launch(tuple(grid), (ir.Declare(total), *body, *end), {})

    def _steps(self, place: Tensor) -> dict[Input, Tensor] | None:
        """What it grows by with each loop's variable in it, if each is a fixed, positive number."""
        builder, prover = self.builder, self.dependence.prover
        terms, steps = prover.polynomial(place), {}
        for variable in (x for x in self.loops if x in ir.variables_in(place)):
            own = [term for term in terms if any(variable in ir.variables_in(x) for x in term)]
            if len(own) != 1 or own[0].count(variable) != 1:
                return None
            factors = [builder.literal(terms[own[0]]), *(x for x in own[0] if x is not variable)]
            step = steps[variable] = builder.joined("Mult", factors)
            if not builder.is_fixed(step) or not prover.start().holds(builder.make("Gt", step, 0)):
                return None
        return steps


def _with_zero(builder: LoopBuilder, value: Tensor, variable: Input) -> Tensor:
    if value is variable or variable not in ir.variables_in(value):
        return builder.literal(0) if value is variable else value
    return builder.make(
        builder.symbol(value) or "", *(_with_zero(builder, x, variable) for x in g.operands(value))
    )
