"""Cutting a program into launches: each is a grid of points, which may run in any order, and a body."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from opgen.formula import graph as g
from opgen.formula.graph import Input, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.dependence import Dependence, inner_facts
from opgen.loops.facts import Facts
from opgen.loops.nesting import Nester, can_be_axis, only_reduces
from opgen.loops.tidying import without_unused
from opgen.spec.signature import INT


@dataclass(frozen=True)
class Launch:
    grid: tuple[tuple[Input, Tensor], ...]  # each axis's variable, and its size
    body: ir.Block
    # The arrays that several points add to, each with the axes along which such points differ.
    sums: Mapping[ir.Array, tuple[int, ...]]

    def facts(self, dependence: Dependence) -> Facts:
        facts = dependence.prover.start()
        for variable, size in self.grid:
            facts = facts.inside(variable, dependence.builder.literal(0), size)
        return facts


@dataclass(frozen=True)
class Schedule:
    inputs: tuple[ir.Array, ...]
    results: tuple[ir.Declare, ...]
    scratch: tuple[ir.Declare, ...]  # what one launch leaves to another
    launches: tuple[Launch, ...]


def schedule_of(dependence: Dependence, program: ir.Program, may_fail: bool) -> Schedule:
    builder, facts = dependence.builder, dependence.prover.start()
    nester, parts, scratch = Nester(dependence, may_fail), list[ir.Block](), list[ir.Declare]()
    body = nester.nested(dependence.classified(program.body), facts)
    for part in _distributed(builder, body, None, scratch):
        *before, last = part
        if isinstance(last, ir.For) and last.variable is builder.item and not last.is_sequential:
            inner = _distributed(builder, last.body, last, scratch)
            parts += [(*before, replace(last, body=each)) for each in inner]
        else:
            parts.append(part)
    launches = [_launch(dependence, nester.nested(dependence.classified(x), facts)) for x in parts]
    results = tuple(map(ir.Declare, program.results))
    return without_zeroing(Schedule(program.inputs, results, tuple(scratch), tuple(launches)))


def without_zeroing(schedule: Schedule) -> Schedule:
    launches, declared = list(schedule.launches), []
    for each in (*schedule.results, *schedule.scratch):
        if each.zeroed and (filled := _filled_once(launches, each.array)):
            launches, each = filled, ir.Declare(each.array, zeroed=False)
        declared.append(each)
    count = len(schedule.results)
    return Schedule(schedule.inputs, (*declared[:count],), (*declared[count:],), tuple(launches))


def _distributed(
    builder: LoopBuilder, block: ir.Block, around: ir.For | None, scratch: list[ir.Declare]
) -> list[ir.Block]:
    """A part for each loop that is worth its own grid. What the parts share moves to `scratch`."""

    def is_alone(each: ir.Statement) -> bool:
        inner = [x for x in getattr(each, "body", ()) if not isinstance(x, ir.Declare)]
        is_deep = len(inner) == 1 and can_be_axis(builder, inner[0])
        return can_be_axis(builder, each) and (around is None or is_deep)

    if not any(map(is_alone, block)):
        return [block] if block else []
    from_inputs: list[ir.Statement] = []  # these are done again in each part that needs them
    computed: dict[Input, int] = {}  # the other variables, each with its part
    parts: list[list[ir.Statement]] = [[]]
    for each in block:
        is_free = ir.used([each]).isdisjoint(computed)
        if (
            isinstance(each, ir.Let)
            and is_free
            or (isinstance(each, ir.Load) and is_free and each.array.role == "input")
        ):
            from_inputs.append(each)
        elif isinstance(each, ir.Let | ir.Load):
            computed[each.variable] = len(parts) - 1
        if is_alone(each):
            parts += [[*from_inputs, each], [*from_inputs]]
        elif not isinstance(each, ir.Declare):
            parts[-1].append(each)
    size, place = (
        (around.stop, around.variable) if around else (builder.literal(1), builder.literal(0))
    )
    for variable, home in computed.items():
        kept = ir.Array(
            builder.fresh(f"kept_{builder.stem(variable.name)}"), variable.type.kind, (size,)
        )
        if users := [part for part in parts[home + 1 :] if variable in ir.used(part)]:
            scratch.append(ir.Declare(kept, zeroed=False))
            parts[home].append(ir.Store(kept, (place,), variable))
        for part in users:
            part.insert(0, ir.Load(variable, kept, (place,)))
    blocks = [without_unused(part) for part in parts if ir.stored(part) or _has_check(part)]
    for each in block:
        if not isinstance(each, ir.Declare):
            continue
        array = each.array
        homes = [i for i, x in enumerate(blocks) if array in ir.loaded(x) | ir.stored(x)]
        if len(homes) == 1 and not any(map(is_alone, blocks[homes[0]])):
            blocks[homes[0]] = (each, *blocks[homes[0]])
        elif around is None and array.shape:
            scratch.append(each)
        else:
            wide = builder.reshaped(array, (size, *array.shape))
            scratch.append(ir.Declare(wide, each.zeroed))
            blocks = [ir.moved(x, array, wide, lambda index: (place, *index)) for x in blocks]
    return blocks


def _has_check(block: list[ir.Statement]) -> bool:
    return any(isinstance(each, ir.Check) for each in ir.walk(block))


def _launch(dependence: Dependence, block: ir.Block) -> Launch:
    builder, axes = dependence.builder, list[ir.For]()
    block = dependence.classified(block)
    while len(block) == 1 and isinstance(loop := block[0], ir.For) and can_be_axis(builder, loop):
        if only_reduces(loop) and any(
            x.variable is not builder.item and not only_reduces(x) for x in axes
        ):
            break
        axes.append(loop)
        block = loop.body
    sums = {array: list[int]() for axis in axes for array in axis.verdict.shared}
    for place, axis in enumerate(axes if sums else ()):
        inner = block
        for other in reversed([x for x in axes if x is not axis]):
            inner = (replace(other, body=inner),)
        verdict = dependence.verdict(replace(axis, body=inner), dependence.prover.start())
        for array in sums.keys() & {*verdict.shared, *verdict.carried}:
            sums[array].append(place)
    grid = []
    for axis in axes:
        variable = axis.variable
        if g.number_in(axis.start) != 0:
            variable = builder.variable(f"{builder.stem(variable.name)}_turn", INT)
            block = (ir.Let(axis.variable, builder.make("Add", variable, axis.start)), *block)
        grid.append((variable, builder.make("Sub", axis.stop, axis.start)))
    launch = Launch(tuple(grid), block, {array: tuple(found) for array, found in sums.items()})
    return replace(launch, body=with_totals(builder, block, launch.facts(dependence)))


def with_totals(builder: LoopBuilder, block: ir.Block, facts: Facts) -> ir.Block:
    """Where a loop only adds to one element, a cell takes the terms, and the element gets their total."""
    done: list[ir.Statement] = []
    for each in block:
        before, after = list[ir.Statement](), list[ir.Statement]()
        for array, index in _sums_in(each) if isinstance(each, ir.For) else ():
            cell = builder.cell(f"{builder.stem(array.name)}_total", array.kind)
            total = builder.variable(f"{builder.stem(array.name)}_sum", array.kind)

            def to_cell(
                x: ir.Statement, key: object = (array, index), cell: ir.Array = cell
            ) -> ir.Block:
                return (
                    ir.Store(cell, (), x.value, "add")
                    if isinstance(x, ir.Store) and (x.array, x.index) == key
                    else x,
                )

            (each,) = ir.rewritten([each], to_cell)
            added: ir.Statement = ir.Store(array, index, total, "add")
            if not all(map(facts.is_within, index, array.shape)):  # unless a term was added
                added = ir.If(builder.make("NotEq", total, 0), (added,))
            before.append(ir.Declare(cell))
            after += [ir.Load(total, cell), added]
        inner = iter([with_totals(builder, *pair) for pair in inner_facts(each, facts)])
        done += [*before, ir.refilled(each, inner), *after]
        facts = facts.after(each)
    return tuple(done)


def _sums_in(loop: ir.For) -> list[tuple[ir.Array, ir.Index]]:
    stores = [x for x in ir.walk(loop.body) if isinstance(x, ir.Store)]
    barred = (
        ir.loaded(loop.body) | ir.declared(loop.body) | {x.array for x in stores if x.how != "add"}
    )
    inside = ir.defined([loop])
    found = (x for x in stores if x.array not in barred and not x.array.is_cell)
    return list(
        dict.fromkeys(
            (x.array, x.index)
            for x in found
            if not any(inside & ir.variables_in(i) for i in x.index)
        )
    )


def _filled_once(launches: list[Launch], array: ir.Array) -> list[Launch] | None:
    """If each element gets exactly one store, and none is read before, it need not start as 0."""
    users = [x for x in launches if array in ir.stored(x.body) | ir.loaded(x.body)]
    if not users or array in ir.loaded(users[0].body) or array in users[0].sums:
        return None
    found = list(_stores_to(users[0].body, array, users[0].grid))
    if len(found) != 1 or found[0][1] is None:
        return None
    store, loops = found[0]
    assert loops is not None
    if len(loops) != len(store.index) or set(loops) != set(
        zip(store.index, array.shape, strict=True)
    ):
        return None
    body = ir.rewritten(users[0].body, lambda x: [replace(store, how="set") if x is store else x])
    return [replace(x, body=body) if x is users[0] else x for x in launches]


Loops = tuple[tuple[Tensor, Tensor], ...]


def _stores_to(
    block: ir.Block, array: ir.Array, loops: Loops | None
) -> Iterator[tuple[ir.Store, Loops | None]]:
    """Each with the variable and the size of the loops round it; None in a branch."""
    for each in block:
        if isinstance(each, ir.Store) and each.array is array:
            yield each, loops
        inside = None
        if isinstance(each, ir.For) and loops is not None and g.number_in(each.start) == 0:
            inside = (*loops, (each.variable, each.stop))
        for inner in ir.blocks_of(each):
            yield from _stores_to(inner, array, inside)
