"""Cutting a grid into boxes for threads. The shapes alone decide, and so the order of every sum."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import NamedTuple

from framework.backends.numba.grids.intrinsics import MOST_LANES
from framework.trait.dtypes import Shape

_BOXES = 16
_FEWEST_LANES = 16
_LEAST_SCRATCH = 1 << 21  # bytes that any call may take
_WARM_BYTES = 1 << 19  # of scratch space, which then stays in a core's cache


class Cut(NamedTuple):
    lanes: int
    parts: Shape  # of each axis
    boxes: list[
        tuple[tuple[int, int, int], ...]
    ]  # along each axis: which part, its start and its stop


def lanes_for(grid: Shape, axis: int, scratch: int, nbytes: int) -> int:
    """`scratch` bytes are for each lane, and `nbytes` are the call's arrays."""
    size, scratch = grid[axis], max(scratch, 1)
    runs = -(-4 * size // math.prod(grid))  # so that there are a few to share out
    best = min(-(-size // runs), MOST_LANES, _WARM_BYTES // scratch)
    lanes = size if best >= size else max(best // _FEWEST_LANES, 1) * _FEWEST_LANES
    return max(min(lanes, size, max(nbytes, _LEAST_SCRATCH) // scratch), 1)


def cut(
    grid: Shape,
    axis: int | None,
    lanes: int,
    sums: Mapping[Shape, int],
    nbytes: int,
    is_large: bool,
) -> Cut:
    """`sums` has the bytes of the arrays that need a copy for each part along some axes."""
    steps = [lanes if place == axis else 1 for place in range(len(grid))]
    units = [-(-size // step) for size, step in zip(grid, steps, strict=True)]
    parts = [1] * len(grid)

    def copied(parts: list[int]) -> int:
        return sum(size * (math.prod([parts[k] for k in axes]) - 1) for axes, size in sums.items())

    # Outer axes first, while the copies cost little; then any, while they cost less than threads gain.
    for wanted, allowed in (
        ((_BOXES, nbytes // 16), (4, nbytes // 2), (2, nbytes)) if is_large else ()
    ):
        for place in range(len(grid)):
            while math.prod(parts) < wanted and parts[place] < units[place]:
                more = [*parts[:place], min(2 * parts[place], units[place]), *parts[place + 1 :]]
                if copied(more) > allowed:
                    break
                parts = more
    spans = [
        [(k, k * count // n * step, min((k + 1) * count // n * step, size)) for k in range(n)]
        for n, count, step, size in zip(parts, units, steps, grid, strict=True)
    ]
    return Cut(lanes, tuple(parts), list(itertools.product(*spans)))
