"""From a function of one point to a kernel over a grid. include/loop_kernel.cuh is its other half."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.copies import contiguous, convert, filled
from framework.backends.cuda.runtime.launch import WORD_MASK, Launch
from framework.backends.cuda.runtime.loop_arguments import Given, holder, plain, sizes_in, spaces
from framework.backends.cuda.runtime.loop_grids import Division, divided
from framework.backends.cuda.runtime.loop_sorting import Channels, Notes, Sorted
from framework.backends.cuda.runtime.loop_source import Passed, numbers_of, written
from framework.backends.cuda.runtime.loop_sums import Copies, Counts, sharers
from framework.backends.loops import Buffer, LoopKernel, LoopWork
from framework.backends.strided.layout import MAX_PLANS, Layout
from framework.trait.dtypes import DTYPES, Array, DType, Shape, code_of

_LEAST_SCRATCH = 1 << 26  # bytes that any call may take
_LEAST_TUNED = 1 << 18  # bytes from which a call is worth a kernel for its own sizes
_MOST_TUNED = 4
_WORD = DTYPES["int32"]


def _download(x: DeviceArray) -> Array:
    x, values = contiguous(x), np.empty(x.shape, x.dtype)
    if values.size:
        device.current.download(values, x.address)
    return values


class Loops(LoopWork[DeviceArray]):
    def _flat(self, x: DeviceArray, dtype: DType) -> DeviceArray:
        return contiguous(convert(x, dtype))

    def _new(self, count: int, dtype: DType, zeroed: bool) -> DeviceArray:
        return filled((count,), 0, dtype) if zeroed else empty((count,), dtype)

    def _shaped(self, data: DeviceArray, shape: Shape, dtype: DType) -> DeviceArray:
        return convert(views.reshape(data, shape), dtype)

    def _on_host(self, x: DeviceArray) -> Array:
        return _download(x)


# Takes the place for an error's number, and what the call has for each parameter.
_Start: TypeAlias = Callable[[DeviceArray | int, Sequence[Any]], None]


class _Plan(NamedTuple):
    starts: list[_Start]
    sums: dict[int, Copies | Counts]  # by the parameter's position


class _Kernel(LoopKernel):
    """`run`, `near` and `in_teams` are as `divided` takes them.

    The members of a team that is `apart` never touch each other's elements. `channels` has the
    fields of `Channels` for each sum that may be sorted. Nobody waits for the errors of one that
    `repeats_checks`, as the forward pass would have raised them.
    """

    def __init__(
        self,
        function: Callable[..., str],
        run: int | None = None,
        near: Shape = (),
        in_teams: bool = False,
        apart: bool = False,
        channels: Mapping[str, tuple[int, int, str, int]] = {},
        repeats_checks: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(function, **options)
        self._waits = bool(self.errors) and not repeats_checks
        self._body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self._reuse, self._apart = (run, near, in_teams), str(apart).lower()
        self._positions = {p.name: position for position, p in enumerate(self.passed)}
        self._channels = {self._positions[name]: Channels(*x) for name, x in channels.items()}
        self._plans: dict[object, Any] = {}
        self._tuned: list[dict[str, int]] = []
        self._changing: set[str] = set()

    def _run(
        self,
        work: Any,
        grid: Shape,
        arguments: Sequence[Any],
        width: int = 1,
        terms: int | None = None,
    ) -> int:
        """`terms` is the most that one point adds to the sums with channels, if that is known."""
        given = list(arguments)
        for position in self._channels:
            if given[position] and self._sorts(work, grid, given, position, terms):
                given[position] = None
                if not any(x for p, x in zip(self.passed, given, strict=True) if p.role == "Write"):
                    return 0
        starts, sums = self._planned(self._plan, work, grid, given, width)
        fault = filled((1,), 0, _WORD) if self._waits else empty((1,), _WORD) if self.errors else 0
        for position, each in sums.items():
            given[position] = each.space()
        for start in starts:
            start(fault, given)
        for position, each in sums.items():
            each.settle(arguments[position].data, given[position])
        return int(_download(fault)[0]) if isinstance(fault, DeviceArray) and self._waits else 0

    def _sorts(
        self, work: Loops, grid: Shape, given: list[Any], position: int, terms: int | None
    ) -> bool:
        """Whether a sum has been taken by sorting its terms, which pays for many channels."""
        plan = self._planned(self._plan_sorting, work, grid, given, position)
        # Counting the terms takes a wait, which an op with checks has anyway.
        if plan is None or (terms is None and not self.errors):
            return False
        total, start, source = plan
        fault = filled((2,), 0, _WORD) if self.errors else 0

        def noted(terms: int) -> Notes:
            notes: Notes = total.notes(terms)
            start(fault, [*given[:position], notes, *given[position + 1 :]])
            return notes

        def checked() -> int:
            """The most terms of a point, if they were more than there was room for."""
            number, most = _download(fault) if isinstance(fault, DeviceArray) else (0, 0)
            if number:
                raise self.error(work, number)
            return int(most)

        if terms is None:
            noted(0)
            terms = checked()
        if not total.fits(terms, max(work.nbytes, _LEAST_SCRATCH)):
            return False
        notes = total.in_order(noted(terms))
        if self._waits:
            checked()  # here the GPU has little left to do
        total.settle(given[position].data, given[source].data, notes)
        return True

    def _planned(
        self, planner: Callable[..., Any], work: Loops, grid: Shape, given: list[Any], option: int
    ) -> Any:
        forms = [
            x.shape if type(x) is Buffer else x if p.role or p.type != "float" else None
            for p, x in zip(self.passed, given, strict=True)
        ]
        key = (planner.__name__, work.types["float"], work.nbytes, grid, option, *forms)
        if key not in self._plans:
            if len(self._plans) > MAX_PLANS:
                self._plans.clear()
            named = {
                f"given{i}": pair for i, pair in enumerate(zip(self.passed, given, strict=True))
            }
            self._plans[key] = planner(work, grid, named, option)
        return self._plans[key]

    def _plan(self, work: Loops, grid: Shape, given: Given, width: int) -> _Plan:
        room, arguments = max(work.nbytes, _LEAST_SCRATCH), [x for _, x in given.values()]
        wanted = {
            key: (x.data.layout, self.sums[p.name])
            for key, (p, x) in given.items()
            if x and p.name in self.sums
        }
        division, sums = self._divided(grid, width, wanted, room)
        scratch = division.team * self.scratch_bytes(work, arguments)
        scratch += self.scratch_bytes(work, arguments, "Joint")
        rounds = max(division.teams * scratch // room, 1)  # so it takes less than twice the room
        slots = -(-division.teams // rounds)
        numbers = numbers_of(grid, division, slots) | sizes_in(given)
        for key, each in sums.items():
            numbers |= {f"{key}_{name}": x for name, x in each.numbers.items()}
        known, starts = self._known(work, numbers), []
        for measures in (True, False) if any(x.is_measured for x in sums.values()) else (False,):
            passed = plain(work.types, given, measures, division)
            passed |= spaces(work.types, given, division, numbers, known)
            passed |= {key: x.passed(key, measures) for key, x in sums.items()}
            starts.append(self._starter(work, grid, division, numbers, known, passed))
        return _Plan(starts, {i: sums[key] for i, key in enumerate(given) if key in sums})

    def _plan_sorting(
        self, work: Loops, grid: Shape, given: Given, position: int
    ) -> tuple[Sorted, _Start, int] | None:
        """With the position of the source."""
        channels, keys = self._channels[position], list(given)
        key, source = keys[position], self._positions[channels.source]
        total = Sorted(given[key][1], given[keys[source]][1], grid, channels)
        if not total.pays:
            return None
        division = total.division
        numbers = numbers_of(grid, division, division.teams) | sizes_in(given)
        passed = plain(work.types, given, True, division) | total.passed(key, keys[source])
        known = self._known(work, numbers)
        return total, self._starter(work, grid, division, numbers, known, passed), source

    def _starter(
        self,
        work: Loops,
        grid: Shape,
        division: Division,
        numbers: dict[str, int],
        known: dict[str, int | None],
        passed: dict[str, Passed],
    ) -> _Start:
        kernel = written(
            self.name,
            [p.name for p in (*self.places, *self.passed)],
            self._body,
            division,
            [x.argument for x in passed.values()],
            known,
            real=work.types["float"].name,
            count="uint32" if math.prod(grid) * division.team < 2**30 else "uint64",
            apart=self._apart,
        )
        sizes = [numbers[key] & WORD_MASK for key, x in known.items() if x is None]
        codes = ["Q", *"Q" * len(sizes), *(code for x in passed.values() for code in x.codes)]
        launch = Launch(kernel, numbers["slots"] * division.team, codes, block=division.block)
        supplies = [(i, x.supply) for i, x in enumerate(passed.values()) if x.supply]

        def start(fault: DeviceArray | int, given: Sequence[Any]) -> None:
            values: list[Any] = [
                fault,
                *sizes,
                *[x for i, supply in supplies for x in supply(given[i])],
            ]
            launch(*[x.address if type(x) is DeviceArray else x for x in values])

        return start

    def _divided(
        self, grid: Shape, width: int, wanted: dict[str, tuple[Layout, Shape]], room: int
    ) -> tuple[Division, dict[str, Copies | Counts]]:
        """With a copy of a sum for each thread that adds to it, where there is room."""
        rank, sums = len(grid), dict[str, Copies | Counts]()

        def fits(division: Division, target: Layout, axes: Shape) -> bool:
            copies = math.prod(size for _, _, size in sharers(division, axes, rank))
            size = copies * target.size * target.dtype.itemsize
            return code_of(target.dtype) == "f" and 0 < size <= room // len(wanted)

        summed = {axis for _, axes in wanted.values() for axis in axes} - {rank}
        division = divided(grid, width, summed, *self._reuse)
        if summed and not any(fits(division, *each) for each in wanted.values()):
            division = divided(grid, width, set(), *self._reuse)
        for key, (target, axes) in wanted.items():
            if fits(division, target, axes):
                sums[key] = Copies(target, sharers(division, axes, rank), holder(division))
            else:
                terms = max(width, 1) * math.prod(grid)
                sums[key] = Counts(target, terms, rank - 1 in axes and division.team == 1)
        return division, sums

    def _known(self, work: Loops, numbers: dict[str, int]) -> dict[str, int | None]:
        """Those to compile in: all in the first few sets of sizes, and then those that never changed."""
        if work.nbytes < _LEAST_TUNED:
            return dict.fromkeys(numbers)
        if numbers not in self._tuned and len(self._tuned) < _MOST_TUNED:
            self._tuned.append(numbers)
        if numbers in self._tuned:
            return dict(numbers)
        self._changing |= {
            key for key, x in numbers.items() for seen in self._tuned if seen.get(key) != x
        }
        return {key: None if key in self._changing else x for key, x in numbers.items()}


loop_kernel = _Kernel.declare
