"""Timing our code and PyTorch's in turns, each in a process of its own.

Apart, neither library's threads or allocator can disturb the other's. In turns, both meet the same
drift in the machine's speed, so the ratio holds where the times do not.
"""

from __future__ import annotations

import multiprocessing
import os
import platform
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any
from unittest import mock

THREADS = 2
ROUNDS = 9
_ROUND_SECONDS = 0.05
# Long enough for the threads of the side that just ran to stop spinning.
_PAUSE_SECONDS = 0.03

# Gives the work to time, in the worker, from whatever describes a case.
Prepare = Callable[[Any], Callable[[], object]]


@dataclass(frozen=True)
class Timing:
    ours: float  # seconds a call, the median of the rounds
    theirs: float
    ratio: float  # the median of each round's ratio

    @classmethod
    def of(cls, rounds: Sequence[Sequence[float]]) -> Timing:
        ours, theirs = (statistics.median(column) for column in zip(*rounds, strict=True))
        return cls(ours, theirs, statistics.median(a / b for a, b in rounds))


def milliseconds(timing: Timing) -> str:
    return ", ".join(f"{t * 1e3:.{0 if t > 0.1 else 2}f}" for t in (timing.ours, timing.theirs))


def against(figure: float, target: float | None) -> str:
    """A figure beside its target, in bold if it misses. The chart is drawn from such cells."""
    if target is None:
        return f"{figure:.2f}"
    cell = f"{figure:.2f} (≤ {target:g})"
    return cell if round(figure, 2) <= target else f"**{cell}**"


def print_head(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def print_row(*cells: str, detail: bool = False) -> None:
    """A detail goes to stderr, and so to the terminal and not into the docs."""
    print(f"| {' | '.join(cells)} |", file=sys.stderr if detail else sys.stdout, flush=True)


def print_op(name: str, timings: Sequence[Timing], *more: str, detail: bool = False) -> None:
    """An op's row, with a figure in each cell for each of its shapes."""
    figures = [(each.ours * 1e3, each.theirs * 1e3, each.ratio) for each in timings]
    cells = [", ".join(f"{x:.2f}" for x in column) for column in zip(*figures, strict=True)]
    print_row(f"`{name}`", *cells, *more, detail=detail)


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()


def _serve(prepare: Prepare, pipe: Connection) -> None:
    while (case := pipe.recv()) is not None:
        timer = timeit.Timer(prepare(case))
        timer.timeit(3)  # compiles, and fills the allocator's pools
        calls = max(2, int(_ROUND_SECONDS * 3 / timer.timeit(3)))
        pipe.send(None)
        for _ in range(ROUNDS):
            pipe.recv()
            timer.timeit(1)
            pipe.send(timer.timeit(calls) / calls)


class Pair:
    """Two workers, as a context manager."""

    def __init__(
        self, ours: Prepare, theirs: Prepare, their_environment: Mapping[str, str] = {}
    ) -> None:
        for name in ("FRAMEWORK_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
            os.environ[name] = str(THREADS)
        for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # they would hold NumPy's BLAS back
            os.environ.pop(name, None)
        context = multiprocessing.get_context("spawn")
        self._pipes = []
        for prepare, environment in ((ours, {}), (theirs, their_environment)):
            near, far = context.Pipe()
            with mock.patch.dict(os.environ, environment):
                context.Process(target=_serve, args=(prepare, far), daemon=True).start()
            self._pipes.append(near)

    def __enter__(self) -> Pair:
        return self

    def __exit__(self, *error: object) -> None:
        for pipe in self._pipes:
            pipe.send(None)

    def _ask_each(self, message: object) -> list[Any]:
        answers = []
        for pipe in self._pipes:
            time.sleep(_PAUSE_SECONDS)
            pipe.send(message)
            answers.append(pipe.recv())
        return answers

    def time(self, case: object) -> Timing:
        self._ask_each(case)
        return Timing.of([self._ask_each("go") for _ in range(ROUNDS)])
