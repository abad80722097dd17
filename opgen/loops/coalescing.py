"""Which loop a GPU's neighbouring threads should take, so that they read neighbouring elements."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from opgen.formula.graph import Input
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.launches import Launch
from opgen.loops.lowering import clears
from opgen.loops.strides import Variation, work_of

_DISTANCES = {"none": 0, "unit": 0, "near": 0.25, "data": 1, "far": 1}
_TURNS = 8  # a guess, for any loop


def _distance(block: ir.Block, steps: Mapping[ir.Statement, str]) -> float:
    inner = (
        _distance(x, steps) * (_TURNS if isinstance(each, ir.For) else 1)
        for each in block
        for x in ir.blocks_of(each)
    )
    return sum(inner) + sum(_DISTANCES[steps[x]] for x in block if x in steps)


def coalesced(builder: LoopBuilder, launch: Launch) -> Launch:
    """With the axis last, and so given to neighbouring threads, along which most accesses are neighbours."""

    def cost(axis: int) -> float:
        variable: Input = launch.grid[axis][0]
        lanes = Variation(builder, launch.body, variable, in_step=True)
        is_short = (variable is builder.item) + 2 * (variable is builder.sample)
        accesses = ir.loads_and_stores(launch.body)
        return _distance(launch.body, {x: lanes.step(x) for x in accesses}) + 1e9 * is_short

    order = list(range(len(launch.grid)))
    order += [order.pop(min(reversed(order), key=cost))] if order else []
    sums = {array: tuple(sorted(map(order.index, axes))) for array, axes in launch.sums.items()}
    return Launch(tuple(launch.grid[axis] for axis in order), launch.body, sums)


def reuse(builder: LoopBuilder, launch: Launch) -> dict[str, object]:
    """The axis along which points repeat most work outside loops, or those along which they repeat loads in them."""
    *others, lanes = (Variation(builder, launch.body, x, in_step=True) for x, _ in launch.grid)
    if not ir.has_loop(launch.body):
        work = [
            sum(work_of(builder, x) for x in ir.walk(launch.body) if not along.varies(x))
            for along in (*others, lanes)
        ]
        axes = [k for k, (x, _) in enumerate(launch.grid) if x is not builder.sample]
        return {"run": max(reversed(axes), key=work.__getitem__)} if axes else {}
    loops = (x for x in ir.walk(launch.body) if isinstance(x, ir.For))
    loads = {x for x in ir.walk(loops) if isinstance(x, ir.Load) and x.array.role == "input"}
    shared = [sum(lanes.varies(x) and not along.varies(x) for x in loads) for along in others]
    near = tuple(axis for axis in reversed(range(len(others))) if shared[axis])
    return {"near": near} if near else {}


def with_members_last(builder: LoopBuilder, block: ir.Block) -> ir.Block:
    """Each scratch array of a team gets the axis last along which its members mostly differ."""
    shared = [x for x in ir.walk(block) if isinstance(x, ir.For) and x.is_spread]
    joint = ir.declared(block) - ir.declared(shared)
    apart: dict[ir.Array, dict[int, dict[ir.Statement, str]]] = {x: {} for x in joint}
    for loop in shared:
        varying = Variation(builder, loop.body, loop.variable, in_step=True).varying
        for each in ir.loads_and_stores(loop.body):
            if each.array in joint:
                axes = [k for k, x in enumerate(each.index) if varying & ir.variables_in(x)]
                if len(axes) == 1:
                    apart[each.array].setdefault(axes[0], {})[each] = "far"
    # A loop that clears an array runs through all of it by the last index, in any layout.
    clearing = {x.body[0] for x in ir.walk(block) if isinstance(x, ir.For) and clears(builder, x)}
    moved: dict[ir.Array, tuple[ir.Array, list[int]]] = {}
    for array in (x for x in joint if x.shape):
        order = list(range(len(array.shape)))
        best = max(reversed(order), key=lambda k: _distance(block, apart[array].get(k, {})))
        order.append(order.pop(best))
        moved[array] = replace(array, shape=tuple(array.shape[k] for k in order)), order

    def change(each: ir.Statement) -> list[ir.Statement]:
        if not isinstance(each, ir.Load | ir.Store | ir.Declare) or each.array not in moved:
            return [each]
        array, order = moved[each.array]
        if isinstance(each, ir.Declare) or each in clearing:
            return [replace(each, array=array)]
        return [replace(each, array=array, index=tuple(each.index[k] for k in order))]

    return ir.rewritten(block, change)


class Streams:
    """The accesses that move along every axis of the grid. The others mostly find the cache."""

    def __init__(self, builder: LoopBuilder, launch: Launch) -> None:
        self._builder, self._body = builder, launch.body
        axes = [x for x, _ in launch.grid if x is not builder.sample]
        self._axes = [Variation(builder, launch.body, x, in_step=True) for x in axes]

    def _along(self, loop: ir.For) -> Variation:
        return Variation(self._builder, loop.body, loop.variable, in_step=True)

    def _are_nearer(self, block: ir.Block, loops: list[ir.For], than: ir.For | None = None) -> bool:
        """Along these loops, than along that one or the grid. Outside them, one thread reads for all."""
        if not self._axes:
            return False
        other = self._along(than) if than else self._axes[-1]
        inside = {
            x: way for loop in loops for way in [self._along(loop)] for x in ir.walk(loop.body)
        }
        ours, theirs = dict[ir.Statement, str](), dict[ir.Statement, str]()
        for each in ir.loads_and_stores(block):
            if each.array.role != "scratch":
                step = inside[each].step(each) if each in inside else "far"
                if "none" not in (step, *(x.step(each) for x in self._axes)):
                    ours[each], theirs[each] = step, other.step(each)
        return 2 * _distance(block, ours) < _distance(block, theirs)

    def arrays(self) -> set[ir.Array]:
        accesses = ir.loads_and_stores(self._body)
        return {x.array for x in accesses if all(way.step(x) != "none" for way in self._axes)}

    def go_along(self, loop: ir.For) -> bool:
        return self._are_nearer(loop.body, [loop])

    def go_along_an_inner(self, loop: ir.For) -> bool:
        inner = (x for x in ir.walk(loop.body) if isinstance(x, ir.For) and not x.is_sequential)
        return any(self.go_along(x) and self._are_nearer(x.body, [x], loop) for x in inner)

    def want_teams(self) -> bool:
        """Whether a point needs a team however many points there are."""
        shared = [x for x in ir.walk(self._body) if isinstance(x, ir.For) and x.is_spread]
        return self._are_nearer(self._body, shared)
