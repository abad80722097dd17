"""Finding the scattered sums that apply one sparse matrix to every channel of an array.

In `out[segment[n], d] += w[n] * x[n, d]`, neither the place nor the weight of a term depends on `d`.
A GPU then sorts the terms of one channel by their places, and each element gathers its own.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from opgen.formula import graph as g
from opgen.formula.graph import Call, Input, Tensor
from opgen.loops import ir
from opgen.loops.building import LoopBuilder
from opgen.loops.launches import Launch
from opgen.loops.strides import Variation
from opgen.spec.signature import FLOAT


class Channels(NamedTuple):
    """Which axis they are: of the grid, and counted from the end, of the sum and of its source."""

    axis: int
    in_sum: int
    source: ir.Array
    in_source: int


def channels_of(builder: LoopBuilder, launch: Launch) -> dict[ir.Array, Channels]:
    body, own = launch.body, ir.declared(launch.body)
    if not all(x.is_cell for x in own) or (ir.loaded(body) & ir.stored(body)) - own:
        return {}
    found = {}
    for axis, (variable, _) in enumerate(launch.grid if launch.sums else ()):
        along = Variation(builder, body, variable)
        steering = (x for x in ir.walk(body) if isinstance(x, ir.If | ir.For | ir.Check))
        if variable not in (builder.item, builder.sample) and not any(map(along.varies, steering)):
            for array in (x for x in launch.sums if x.kind == FLOAT):
                if channels := _Sum(builder, body, along, array).channels(axis):
                    found[array] = channels
    return found


def most_terms(builder: LoopBuilder, block: ir.Block, arrays: set[ir.Array]) -> Tensor | None:
    """A bound on how often the block adds to the arrays, if the sizes give one."""
    total: Tensor = builder.literal(0)
    for each in (x for x in block if arrays & ir.stored([x])):
        inner = [x for part in ir.blocks_of(each) for x in part]
        count = most_terms(builder, tuple(inner), arrays) if inner else builder.literal(1)
        if isinstance(each, ir.For) and count:
            turns = builder.make("Sub", each.stop, each.start)
            is_known = builder.is_fixed(turns)
            count = builder.make("Mult", builder.at_least_0(turns), count) if is_known else None
        if count is None:
            return None
        total = builder.make("Add", total, count)
    return total


class _Sum:
    def __init__(
        self, builder: LoopBuilder, body: ir.Block, along: Variation, array: ir.Array
    ) -> None:
        self.builder, self.body, self.along = builder, body, along
        self.meanings = {
            x.variable: x for x in ir.walk(body) if isinstance(x, ir.Let | ir.Load | ir.For)
        }
        self.stores = self._stores_to(array)
        self.sources: set[ir.Load] = set()
        self.cells: set[ir.Array] = set()
        self._linear: dict[Tensor, bool] = {}

    def channels(self, axis: int) -> Channels | None:
        places = {self._axis_in(x) for x in self.stores}
        index = [x for store in self.stores for x in store.index]
        if len(places) != 1 or not any(map(self._is_from_data, index)):
            return None
        if not all(x.how == "add" and self._is_linear(x.value) for x in self.stores):
            return None
        if len(self.sources) != 1 or not self._has_one_element(*self.sources):
            return None
        (in_sum,), (source,) = places, self.sources
        in_source = self._axis_in(source)
        return Channels(axis, in_sum, source.array, in_source) if in_sum and in_source else None

    def _stores_to(self, array: ir.Array) -> list[ir.Store]:
        return [x for x in ir.walk(self.body) if isinstance(x, ir.Store) and x.array is array]

    def _varies(self, value: Tensor) -> bool:
        return not self.along.varying.isdisjoint(ir.variables_in(value))

    def _opened(self, value: Tensor) -> Tensor:
        meaning = self.meanings.get(value) if isinstance(value, Input) else None
        return self._opened(meaning.value) if isinstance(meaning, ir.Let) else value

    def _axis_in(self, access: ir.Load | ir.Store) -> int | None:
        moving = [k for k, x in enumerate(access.index) if self._varies(x)]
        if len(moving) == 1 and self._opened(access.index[moving[0]]) is self.along.variable:
            return moving[0] - len(access.index)
        return None

    def _is_from_data(self, value: Tensor) -> bool:
        return any(
            isinstance(each, ir.Load) or any(map(self._is_from_data, ir.values_of(each)))
            for each in filter(None, map(self.meanings.get, ir.variables_in(value)))
        )

    def _has_one_element(self, source: ir.Load) -> bool:
        """Whether a term can only come from the element of the source that was loaded last."""
        loads = (x for x in self.meanings.values() if isinstance(x, ir.Load))
        return [x for x in loads if x.array is source.array] == [source] and all(
            self.cells <= ir.declared(loop.body) and set(self.stores) <= set(ir.walk(loop.body))
            for loop in self._loops_round(source)
        )

    def _loops_round(self, each: ir.Statement) -> Iterator[ir.For]:
        loops = (x for x in ir.walk(self.body) if isinstance(x, ir.For))
        return (x for x in loops if each in ir.walk(x.body))

    def _is_linear(self, value: Tensor) -> bool:
        """Whether it is a source's element times what all the channels share."""
        if value not in self._linear:
            self._linear[value] = True  # for a cell that is worked out from itself
            self._linear[value] = self._is_made_linearly(self._opened(value))
        return self._linear[value]

    def _is_made_linearly(self, value: Tensor) -> bool:
        if not self._varies(value):
            return _is_zero(value)
        parts, symbol = g.operands(value), self.builder.symbol(value)
        if symbol in ("Add", "Sub", "USub"):
            return all(map(self._is_linear, parts))
        if symbol in ("Mult", "Div"):
            scaled, factor = parts[::-1] if symbol == "Mult" and self._varies(parts[1]) else parts
            return not self._varies(factor) and self._is_linear(scaled)
        if symbol == "where":
            condition, *branches = parts
            if self._varies(condition) and not any(map(_is_zero, branches)):
                return False
            return self._is_guard(condition) and all(map(self._is_linear, branches))
        load = self.meanings.get(value) if isinstance(value, Input) else None
        if not isinstance(load, ir.Load) or load.array.kind != FLOAT:
            return False
        if not load.array.is_cell:
            self.sources.add(load)
            return True
        self.cells.add(load.array)
        stores = self._stores_to(load.array)
        return all(x.how in ("set", "add") and self._is_linear(x.value) for x in stores)

    def _is_guard(self, condition: Tensor) -> bool:
        """Whether it only tells zero, NaN and infinity from the other values of the source."""
        condition = self._opened(condition)
        if not self._varies(condition):
            return True
        parts, symbol = g.operands(condition), self.builder.symbol(condition)
        if symbol in ("BitAnd", "BitOr", "Invert"):
            return all(map(self._is_guard, parts))
        if symbol in ("Eq", "NotEq"):
            return (parts[0] is parts[1] or _is_zero(parts[1])) and self._is_linear(parts[0])
        if symbol != "Lt" or g.number_in(parts[1]) != math.inf:
            return False
        size = self._opened(parts[0])
        is_size = isinstance(size, Call) and size.op == self.builder.language.roles.magnitude
        return is_size and self._is_linear(*g.operands(size))


def _is_zero(value: Tensor) -> bool:
    return g.number_in(value) == 0
