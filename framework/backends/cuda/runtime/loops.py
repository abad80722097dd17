"""From a function of one point to a kernel over a grid. include/loop_kernel.cuh is its other half."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, empty
from framework.backends.cuda.runtime.compiler import Kernel
from framework.backends.cuda.runtime.copies import contiguous, convert, copy, filled
from framework.backends.cuda.runtime.launch import run
from framework.backends.cuda.runtime.loop_grids import Division, divided
from framework.backends.cuda.runtime.loop_sorting import Channels, Sorted
from framework.backends.cuda.runtime.loop_source import Argument, Passed, numbers_of, written
from framework.backends.cuda.runtime.loop_sums import Copies, Counts, sharers
from framework.backends.loops import SCRATCH, LoopKernel, LoopWork
from framework.backends.rows import Parameter
from framework.trait.dtypes import DTYPES, Array, DType, Shape, code_of

_LEAST_SCRATCH = 1 << 26  # bytes that any call may take
_LEAST_TUNED = 1 << 18  # bytes from which a call is worth a kernel for its own sizes
_MOST_TUNED = 4
_LOCAL_ELEMENTS = 64
_ALL_SHARED_BYTES = 20 << 20  # of the blocks that run at once
_STATIC_BYTES = 2 << 10  # of a block's, for its reductions
_NUMBERS = {"float": "Real", "int": "Integer", "bool": "bool"}

# Each parameter with its argument, by its name in the kernel.
_Given: TypeAlias = dict[str, tuple[Parameter, Any]]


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


class _Kernel(LoopKernel):
    """`run` and `near` are axes of the grid, as `divided` takes them.

    The members of a team that is `apart` never touch each other's elements. `channels` has the
    fields of `Channels` for each sum that may be sorted.
    """

    def __init__(
        self,
        function: Callable[..., str],
        run: int | None = None,
        near: Shape = (),
        apart: bool = False,
        channels: Mapping[str, tuple[int, int, str, int]] = {},
        **options: Any,
    ) -> None:
        super().__init__(function, **options)
        self._body = textwrap.dedent(function(*[None] * function.__code__.co_argcount)).strip()
        self._reuse, self._apart = (run, near), str(apart).lower()
        self._keys = {p.name: f"given{i}" for i, p in enumerate(self.passed)}
        self._channels = {self._keys[name]: Channels(*x) for name, x in channels.items()}
        self._kernels: dict[object, Kernel] = {}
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
        given = dict(
            zip(self._keys.values(), zip(self.passed, arguments, strict=True), strict=True)
        )
        for key in self._channels:
            if given[key][1] and self._sorts(work, grid, given, key, terms):
                given[key] = given[key][0], None
                if not any(x for p, x in given.values() if p.role == "Write"):
                    return 0
        room = max(work.nbytes, _LEAST_SCRATCH)
        wanted = {
            key: (x.data, self.sums[p.name])
            for key, (p, x) in given.items()
            if x and p.name in self.sums
        }
        division, sums = self._divided(grid, width, wanted, room)
        scratch = division.team * self.scratch_bytes(work, arguments)
        scratch += self.scratch_bytes(work, arguments, "Joint")
        rounds = max(division.teams * scratch // room, 1)  # so it takes less than twice the room
        slots = -(-division.teams // rounds)
        numbers = numbers_of(grid, division, slots) | _sizes_in(given)
        for key, each in sums.items():
            numbers |= {f"{key}_{name}": x for name, x in each.numbers.items()}
        known = self._known(work, numbers)
        spaces = _spaces(
            work,
            {k: p for k, (p, _) in given.items() if p.role in SCRATCH},
            division,
            slots,
            numbers,
            known,
        )
        fault = filled((1,), 0, DTYPES["int32"]) if self.errors else 0
        for measures in (True, False) if any(x.is_measured for x in sums.values()) else (False,):
            own = spaces | {key: (x.argument(key, measures), x.values) for key, x in sums.items()}
            passed = [
                own.get(key) or _plain(work, key, p, x, measures, division)
                for key, (p, x) in given.items()
            ]
            self._start(work, grid, division, numbers, known, passed, fault)
        for each in sums.values():
            each.settle()
        return int(_download(fault)[0]) if isinstance(fault, DeviceArray) else 0

    def _sorts(self, work: Loops, grid: Shape, given: _Given, key: str, terms: int | None) -> bool:
        """Whether a sum has been taken by sorting its terms, which pays for many channels."""
        channels = self._channels[key]
        source = self._keys[channels.source]
        total = Sorted(given[key][1], given[source][1], grid, channels)
        # Counting the terms takes a wait, which a kernel with checks has anyway.
        if not total.pays or (terms is None and not self.errors):
            return False
        division = total.division
        numbers = numbers_of(grid, division, division.teams) | _sizes_in(given)
        known = self._known(work, numbers)
        fault = filled((2,), 0, DTYPES["int32"]) if self.errors else 0

        def note(terms: int) -> None:
            own = total.noting(key, source, terms)
            passed = [
                own.get(name) or _plain(work, name, p, x, True, division)
                for name, (p, x) in given.items()
            ]
            self._start(work, grid, division, numbers, known, passed, fault)

        def checked() -> int:
            """The most terms of a point, if they were more than there was room for."""
            number, most = _download(fault) if isinstance(fault, DeviceArray) else (0, 0)
            if number:
                raise self.error(work, number)
            return int(most)

        if terms is None:
            note(0)
            terms = checked()
        if not total.fits(terms, max(work.nbytes, _LEAST_SCRATCH)):
            return False
        note(terms)
        total.sort()
        checked()  # here the GPU has little left to do
        total.settle()
        return True

    def _start(
        self,
        work: Loops,
        grid: Shape,
        division: Division,
        numbers: dict[str, int],
        known: dict[str, int | None],
        passed: list[Passed],
        fault: DeviceArray | int,
    ) -> None:
        types = {
            "real": work.types["float"].name,
            "count": "uint32" if math.prod(grid) * division.team < 2**30 else "uint64",
            "apart": self._apart,
        }
        kernel = self._written(division, [argument for argument, _ in passed], known, types)
        values = [numbers[key] for key, x in known.items() if x is None]
        values += [x for _, more in passed for x in more]
        run(kernel, numbers["slots"] * division.team, fault, *values, block=division.block)

    def _divided(
        self, grid: Shape, width: int, wanted: dict[str, tuple[DeviceArray, Shape]], room: int
    ) -> tuple[Division, dict[str, Copies | Counts]]:
        """With a copy of a sum for each thread that adds to it, where there is room."""
        rank, sums = len(grid), dict[str, Copies | Counts]()

        def fits(division: Division, target: DeviceArray, axes: Shape) -> bool:
            copies = math.prod(size for _, _, size in sharers(division, axes, rank))
            size = copies * target.size * target.dtype.itemsize
            return code_of(target.dtype) == "f" and 0 < size <= room // len(wanted)

        summed = {axis for _, axes in wanted.values() for axis in axes} - {rank}
        division = divided(grid, width, summed, *self._reuse)
        if summed and not any(fits(division, *each) for each in wanted.values()):
            division = divided(grid, width, set(), *self._reuse)
        for key, (target, axes) in wanted.items():
            if fits(division, target, axes):
                sums[key] = Copies(target, sharers(division, axes, rank), _holder(division))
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

    def _written(
        self,
        division: Division,
        passed: list[Argument],
        known: dict[str, int | None],
        types: dict[str, str],
    ) -> Kernel:
        form = [(x.axis, x.scale) for x in division.digits], division.run and division.run.axis
        key = (
            str(form),
            division.team,
            division.block,
            division.is_unrolled,
            *passed,
            *known.items(),
            *types.values(),
        )
        if key not in self._kernels:
            names = [p.name for p in (*self.places, *self.passed)]
            self._kernels[key] = written(
                self.name, names, self._body, division, passed, known, **types
            )
        return self._kernels[key]


def _sizes_in(given: _Given) -> dict[str, int]:
    return {
        key: max(x, 1) if p.role else int(x)
        for key, (p, x) in given.items()
        if p.role in SCRATCH or (not p.role and p.type != "float")
    }


def _holder(division: Division) -> str:
    """What an array that is never read is to the function."""
    return "Held" if division.is_full else "Sent"


def _plain(
    work: Loops, name: str, p: Parameter, x: Any, measures: bool, division: Division
) -> Passed:
    """A number or an array, with what the kernel is passed for it. A run that `measures` leaves no trace."""
    kind = work.types[p.type].name
    if not p.role:
        is_float = p.type == "float"
        return Argument(f"{_NUMBERS[p.type]}({name})", (f"double {name}",) * is_float), [
            float(x)
        ] * is_float
    if x is None or (measures and p.role == "Write"):
        return Argument("Dropped()"), []
    if p.role == "Read":
        return Argument(f"Read<{kind}>{{{name}}}", (f"const {kind}* {name}",)), [x.data]
    data = copy(x.data) if measures else x.data
    holder = _holder(division) if p.role == "Write" else "Held"
    return Argument(f"{holder}<{kind}>{{{name}}}", (f"Pointer<{kind}> {name}",)), [data]


def _spaces(
    work: Loops,
    scratch: dict[str, Parameter],
    division: Division,
    slots: int,
    counts: dict[str, int],
    known: dict[str, int | None],
) -> dict[str, Passed]:
    """Scratch arrays of a known size go to registers or shared memory, the smallest first."""
    teams, found = division.block // division.team, dict[str, Passed]()
    most = device.current.shared_bytes - _STATIC_BYTES
    taken, most = 0, min(most, _ALL_SHARED_BYTES * teams // slots)
    for name in sorted(scratch, key=counts.__getitem__):
        dtype, space = work.types[scratch[name].type], f"{name}_space"
        held, together = (
            f"Held<{dtype.name}",
            division.team if scratch[name].role == "Joint" else 1,
        )
        size = -(-counts[name] * dtype.itemsize * teams // 8) * 8
        if known[name] and together == 1 and counts[name] <= _LOCAL_ELEMENTS:
            found[name] = Argument(f"{held}>{{{space}}}", (), f"{dtype.name} {space}[{name}];"), []
        elif known[name] and together > 1 and taken + size <= most:
            first = f"reinterpret_cast<{dtype.name}*>(shared + {taken // 8})"
            value, taken = f"{held}>{{{first} + threadIdx.x / TEAM * {name}}}", taken + size
            found[name] = Argument(value, shared=size), []
        else:
            value = f"{held}, {together}>{{{space} + thread / {together} * {together}, threads}}"
            data = empty((-(-counts[name] // together) * slots * division.team,), dtype)
            found[name] = (
                Argument(value, (f"{dtype.name}* {'__restrict__ ' * (together == 1)}{space}",)),
                [data],
            )
    return found


loop_kernel = _Kernel.declare
