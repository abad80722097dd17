"""Spreading pure work over the cores, in forked processes that start with all that is parsed."""

from __future__ import annotations

import multiprocessing
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

R = TypeVar("R")

_jobs: list[Callable[[], Any]] = []  # a worker's; they are closures, which could not be sent to it


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(jobs: Sequence[Callable[[], R]]) -> list[R]:
    """The result of each job. They are started in order, so put the slow ones first."""
    count = min(core_count(), len(jobs))
    # A fork copies no threads, but it does copy the locks that they hold.
    if count < 2 or threading.active_count() > 1:
        return [job() for job in jobs]
    with ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start, (jobs,)) as pool:
        return list(pool.map(_run, range(len(jobs))))


def _start(jobs: Sequence[Callable[[], Any]]) -> None:
    _jobs[:] = jobs
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Or the worker of a command that was killed would hold the tree's lock for ever."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run(index: int) -> Any:
    return _jobs[index]()
