"""Which points of a loop kernel's grid each thread takes. It depends on the shapes alone."""

from __future__ import annotations

import math
from typing import NamedTuple

from framework.backends.cuda.runtime.launch import FULL_LOAD
from framework.trait.dtypes import Shape

WARP = 32
_LARGEST_TEAM = 512
_LEAST_WIDTH = 8  # fewer elements share their cache lines with the next point's anyway
_RUN = 4
_NEAR_BLOCK = 512


class Digit(NamedTuple):
    """A part of the place along an axis. The parts of one axis add up to it."""

    axis: int
    size: int
    scale: int = 1


class Division(NamedTuple):
    team: int  # the threads that have a point together
    digits: list[Digit]  # of a team's number, from the last
    run: Digit | None  # the points that one team takes in turn
    is_unrolled: bool = False
    full_block: int = 256

    @property
    def teams(self) -> int:
        return math.prod(x.size for x in self.digits)

    @property
    def is_full(self) -> bool:
        """Whether there are threads enough for others to run while one waits for memory."""
        return self.teams * self.team > FULL_LOAD

    @property
    def block(self) -> int:
        if self.team > WARP:  # its warps meet at the block's barrier, and in its shared memory
            return self.team
        return self.full_block if self.is_full else WARP


def divided(
    grid: Shape, width: int, summed: set[int], run: int | None, near: Shape, in_teams: bool
) -> Division:
    """`width` is the most turns that a team could share out, and `summed` has axes to add up along.

    Points along the axis `run` have work in common, and those along `near` have loads. With `in_teams`
    it is a team's turns that read neighbouring elements, so a point has one however many there are.
    """
    points, last = math.prod(grid), len(grid) - 1
    team = 1 << max(min(width - 1, FULL_LOAD // points - 1, _LARGEST_TEAM - 1), 0).bit_length()
    if in_teams and width >= _LEAST_WIDTH:
        team = max(team, min(1 << (width - 1).bit_length(), WARP))
    sizes, spare = dict(enumerate(grid)), points // (2 * FULL_LOAD)
    if spare < 2:
        axis = None
    elif summed:  # the longer the runs, the fewer the partial sums
        axis = max(sorted(summed), key=lambda x: min(grid[x], spare))
    else:
        axis, spare = run, min(spare, _RUN)
    if axis is not None:
        sizes[axis] = -(-grid[axis] // spare)
    digits = [Digit(*pair) for pair in reversed(sizes.items())]
    if axis is not None:
        turns = Digit(axis, -(-grid[axis] // sizes[axis]), sizes[axis])
        return Division(team, digits, turns, not summed)
    if near and team == 1 and grid[last] % WARP == 0:  # the warps of a block then share a cache
        rest = Digit(last, grid[last] // WARP, WARP)
        first = [Digit(last, WARP), *(Digit(x, grid[x]) for x in near), rest]
        digits = first + [x for x in digits[1:] if x.axis not in near]
        return Division(team, digits, None, full_block=_NEAR_BLOCK)
    return Division(team, digits, None)
