"""How a function of one point gets its numbers, its arrays and its scratch space."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from framework.backends.cuda.runtime import device
from framework.backends.cuda.runtime.array import empty
from framework.backends.cuda.runtime.copies import copy
from framework.backends.cuda.runtime.loop_grids import Division
from framework.backends.cuda.runtime.loop_source import Argument, Passed
from framework.backends.loops import SCRATCH
from framework.backends.rows import Parameter
from framework.trait.dtypes import DType

# Each parameter with its argument, by its name in the kernel.
Given: TypeAlias = dict[str, tuple[Parameter, Any]]
Types: TypeAlias = Mapping[str, DType]

_LOCAL_ELEMENTS = 64
_ALL_SHARED_BYTES = 20 << 20  # of the blocks that run at once
_STATIC_BYTES = 2 << 10  # of a block's, for its reductions
_NUMBERS = {"int": "Integer", "bool": "bool"}


def sizes_in(given: Given) -> dict[str, int]:
    return {
        key: max(x, 1) if p.role else int(x)
        for key, (p, x) in given.items()
        if p.role in SCRATCH or (not p.role and p.type != "float")
    }


def holder(division: Division) -> str:
    """What an array that is never read is to the function."""
    return "Held" if division.is_full else "Sent"


def plain(types: Types, given: Given, measures: bool, division: Division) -> dict[str, Passed]:
    """Each as a number or an array. A run that `measures` leaves no trace."""

    def passed(name: str, p: Parameter, is_wanted: bool) -> Passed:
        kind = types[p.type].name
        if not p.role and p.type == "float":
            return Passed(Argument(f"Real({name})", (f"double {name}",)), "d", lambda x: [x])
        if not p.role:
            return Passed(Argument(f"{_NUMBERS[p.type]}({name})"))
        if not is_wanted or (measures and p.role == "Write"):
            return Passed(Argument("Dropped()"))
        if p.role == "Read":
            argument = Argument(f"Read<{kind}>{{{name}}}", (f"const {kind}* {name}",))
            return Passed(argument, "Q", lambda x: [x.data])
        held = holder(division) if p.role == "Write" else "Held"
        argument = Argument(f"{held}<{kind}>{{{name}}}", (f"Pointer<{kind}> {name}",))
        return Passed(argument, "Q", lambda x: [copy(x.data) if measures else x.data])

    return {name: passed(name, p, x is not None) for name, (p, x) in given.items()}


def spaces(
    types: Types,
    given: Given,
    division: Division,
    counts: Mapping[str, int],
    known: Mapping[str, int | None],
) -> dict[str, Passed]:
    """Scratch arrays of a known size go to registers or shared memory, the smallest first."""
    teams, slots, found = division.block // division.team, counts["slots"], dict[str, Passed]()
    most = device.current.shared_bytes - _STATIC_BYTES
    taken, most = 0, min(most, _ALL_SHARED_BYTES * teams // slots)
    for name in sorted((x for x in given if given[x][0].role in SCRATCH), key=counts.__getitem__):
        p, space = given[name][0], f"{name}_space"
        dtype, together = types[p.type], division.team if p.role == "Joint" else 1
        held, size = f"Held<{dtype.name}", -(-counts[name] * dtype.itemsize * teams // 8) * 8
        if known[name] and together == 1 and counts[name] <= _LOCAL_ELEMENTS:
            found[name] = Passed(
                Argument(f"{held}>{{{space}}}", (), f"{dtype.name} {space}[{name}];")
            )
        elif known[name] and together > 1 and taken + size <= most:
            first = f"reinterpret_cast<{dtype.name}*>(shared + {taken // 8})"
            value, taken = f"{held}>{{{first} + threadIdx.x / TEAM * {name}}}", taken + size
            found[name] = Passed(Argument(value, shared=size))
        else:
            value = f"{held}, {together}>{{{space} + thread / {together} * {together}, threads}}"
            declared = f"{dtype.name}* {'__restrict__ ' * (together == 1)}{space}"
            count = -(-counts[name] // together) * slots * division.team
            found[name] = _in_memory(Argument(value, (declared,)), count, dtype)
    return found


def _in_memory(argument: Argument, count: int, dtype: DType) -> Passed:
    return Passed(argument, "Q", lambda _: [empty((count,), dtype)])
