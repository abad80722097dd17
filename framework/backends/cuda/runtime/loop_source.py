"""The CUDA source round a function of one point."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from framework.backends.cuda.runtime.compiler import Kernel
from framework.backends.cuda.runtime.loop_grids import Digit, Division

HEADER = '#include "loop_kernel.cuh"\n'
_SOURCE = """{header}using Real = {real};
using Integer = Whole<int64>;
using Count = {count};
template <class T> using Pointer = T*{alone};
template <class Members, {types}>
bool {name}(Members team, {parameters}) {{
{body}
    return true;
}}
__global__ void __launch_bounds__({block}) over_points({declared}) {{
    constexpr int TEAM = {team}, BLOCK = {block};
    extern __shared__ uint64 shared[];
    {start}
    Count thread = thread_index(), threads = slots * TEAM;
    if (thread >= threads) return;
    for (Count number = thread / TEAM; number < Count(teams); number += slots) {{
        Count rest = number;
        {digits}
        #pragma unroll {unrolled}
        for (Count turn = 0; turn < Count(turns); turn++) {{
            {places}
            if (!{name}(PointTeam<TEAM, {apart}>{{fault}}, {arguments})) return;
        }}
    }}
}}
"""


class Argument(NamedTuple):
    """How the function gets one of its parameters."""

    value: str
    declared: tuple[str, ...] = ()  # the kernel's parameters that this takes
    space: str = ""  # a declaration in the kernel
    shared: int = 0  # the bytes of shared memory that it takes


class Passed(NamedTuple):
    """With what the kernel gets for it: numbers, and arrays for their addresses."""

    argument: Argument
    codes: Sequence[str] = ()  # as a Launch takes them
    supply: Callable[[Any], Sequence[Any]] | None = None  # from what the call has in its place


def numbers_of(grid: Sequence[int], division: Division, slots: int) -> dict[str, int]:
    """What the source calls the sizes of a division. So many teams as `slots` run at once."""
    run = division.run or Digit(0, 1, 0)
    numbers = {"slots": slots, "teams": division.teams, "turns": run.size, "gap": run.scale}
    numbers |= {f"size{axis}": size for axis, size in enumerate(grid)}
    return numbers | {f"base{place}": x.size for place, x in enumerate(division.digits)}


def written(
    name: str,
    parameters: Sequence[str],
    body: str,
    division: Division,
    arguments: Sequence[Argument],
    numbers: Mapping[str, int | None],
    **types: str,
) -> Kernel:
    """A number that is None is a parameter. The compiler is told the others."""
    digits, places = [], list[str]()
    for place in range(len(division.digits)):
        is_first = place == len(division.digits) - 1
        value = "rest" if is_first else f"rest % Count(base{place}); rest /= Count(base{place})"
        digits.append(f"Count digit{place} = {value};")
    axes = range(len(parameters) - len(arguments))
    for axis in axes:
        terms = [f"digit{i} * {x.scale}" for i, x in enumerate(division.digits) if x.axis == axis]
        terms += ["turn * Count(gap)"] if division.run and division.run.axis == axis else []
        places.append(f"Count place{axis} = {' + '.join(terms)};")
        places += [f"if (place{axis} >= Count(size{axis})) break;"] * (len(terms) > 1)
    fixed = [f"constexpr Index {key} = {x};" for key, x in numbers.items() if x is not None]
    declared = itertools.chain(
        ["uint32* fault"],
        (f"Index {key}" for key, x in numbers.items() if x is None),
        *(x.declared for x in arguments),
    )
    source = _SOURCE.format(
        header=HEADER,
        name=name,
        team=division.team,
        block=division.block,
        alone=" __restrict__" * (division.team == 1),
        types=", ".join(f"class T{place}" for place in range(len(parameters))),
        parameters=", ".join(f"T{place} {each}" for place, each in enumerate(parameters)),
        body=body,
        declared=", ".join(declared),
        start="\n    ".join([*fixed, *(x.space for x in arguments if x.space)]),
        digits="\n        ".join(digits),
        unrolled=4 if division.is_unrolled else 1,
        places="\n            ".join(places),
        arguments=", ".join([*(f"Integer(place{x})" for x in axes), *(x.value for x in arguments)]),
        **types,
    )
    return Kernel(source, "over_points", shared=sum(x.shared for x in arguments))
