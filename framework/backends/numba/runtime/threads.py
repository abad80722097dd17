"""Splitting a kernel's work over threads.

Kernels are serial and release the GIL; plain Python threads run them side by side. Unlike Numba's
own threading layers this needs no second compilation, survives `fork`, may be called from several
threads at once, and leaves no thread spinning while BLAS wants the core.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

# Waking a thread takes as long as a simple kernel needs for this many elements.
THREADED_SIZE = 1 << 17
# An input of this size takes the threaded path and splits into several uneven pieces.
LARGE_SIZE = THREADED_SIZE + (THREADED_SIZE >> 2) + 3
_PIECES_PER_THREAD = 2


def _default_thread_count() -> int:
    setting = os.environ.get("FRAMEWORK_NUM_THREADS")
    if setting is not None:
        if not setting.isdecimal() or int(setting) < 1:
            raise ValueError(f"FRAMEWORK_NUM_THREADS must be at least 1, not {setting!r}")
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Job:
    """Pieces of work that any thread may claim, so the caller never waits for a slow waker."""

    def __init__(self, work: Callable[[int, int], object], bounds: list[int]) -> None:
        self.work: Callable[[int, int], object] | None = work
        self.unclaimed = list(zip(bounds, bounds[1:], strict=False))[::-1]
        self.finished: SimpleQueue[BaseException | None] = SimpleQueue()

    def help(self) -> None:
        while True:
            try:
                start, stop = self.unclaimed.pop()
            except IndexError:
                return
            self.finished.put(self._run(start, stop))

    def _run(self, start: int, stop: int) -> BaseException | None:
        try:
            if self.work is not None:
                self.work(start, stop)
        except BaseException as error:  # the caller raises it
            return error
        return None


class _Pool:
    def __init__(self) -> None:
        self.thread_count = _default_thread_count()
        self.forget_workers()

    def forget_workers(self) -> None:
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        self._workers = 0
        self._lock = threading.Lock()

    def offer(self, job: _Job, helpers: int) -> None:
        with self._lock:
            while self._workers < helpers:
                threading.Thread(target=self._serve, name="framework-kernels", daemon=True).start()
                self._workers += 1
        for _ in range(helpers):
            self._jobs.put(job)

    def _serve(self) -> None:
        while True:
            self._jobs.get().help()


POOL = _Pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.forget_workers)


def parallel_for(kernel: Callable[..., object], count: int, cost: int, *args: Any) -> None:
    """Call `kernel(*args, start, stop)` over pieces of `range(count)`.

    `cost` is about how many elements one item touches. The pieces depend on the number of threads,
    so an item's result must not depend on which piece it is in.
    """
    threads = min(POOL.thread_count, count, 2 * count * cost // THREADED_SIZE)
    if threads < 2:
        kernel(*args, 0, count)
        return
    pieces = min(count, threads * _PIECES_PER_THREAD)
    bounds = [count * index // pieces for index in range(pieces + 1)]
    job = _Job(lambda start, stop: kernel(*args, start, stop), bounds)
    POOL.offer(job, threads - 1)
    job.help()
    errors = [job.finished.get() for _ in range(pieces)]
    job.work = None  # a worker that has not woken yet must not keep the arrays alive
    for error in errors:
        if error is not None:
            raise error
