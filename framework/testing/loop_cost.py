"""How far the inputs of a loops op may grow, as its cost need not follow their size."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from typing import Any

from framework.testing.serial import Run
from framework.testing.subject import RefusedError, Subject
from framework.testing.trials import Trial

_MOST_TURNS = 2**24
_LINES_A_TURN = 100
_MOST_LINES = 200_000  # about half a second


def _lines_run(subject: Subject, trial: Trial) -> int:
    """By the numpy backend, whose sequential loops are Python's. A clock would not repeat."""
    count, before = 0, sys.gettrace()

    def trace(*_: object) -> Any:
        nonlocal count
        count += 1
        return trace

    tensors = subject.tensors(trial)
    subject.apply(trial, tensors)  # the first call may import, and fills caches
    sys.settrace(trace)
    try:
        subject.apply(trial, tensors)
    finally:
        sys.settrace(before)
    return count


def _reach(costs: list[int], most: int) -> float:
    """The factor at which a cost, known at 1, 2 and 4, comes to `most`."""
    first, second = costs[1] - costs[0], costs[2] - costs[1]
    if second <= 0:
        return math.inf
    # Differences leave out the part that does not grow.
    power = max(math.log2(second / first), 1) if first > 0 else 1
    return float(4 * max(most / (2 * second), 1) ** (1 / power))


def affordable(subject: Subject, grown: Callable[[int], Trial | None], times: int) -> int:
    """`times`, or less if `grown(times)` would take too long."""
    op, host, turns, lines = subject.op, subject.on_numpy, [], []
    if op.family != "loops" and not op.loop_parts:
        return times
    for trial in map(grown, (1, 2, 4)):
        if trial is None:
            return min(times, 4)
        try:
            lines.append(_lines_run(host, trial))
        except RefusedError:
            return min(times, 4)
        if op.loop_parts:  # with no body to run, each line is taken to go over every element
            turns.append(lines[-1] * max(x.size for x in trial.flat()) // _LINES_A_TURN)
        elif isinstance(run := host.serial(trial), Run):
            turns.append(run.turns)
        else:
            return min(times, 4)
    return int(min(times, _reach(turns, _MOST_TURNS), _reach(lines, _MOST_LINES)))
