"""Timing a call, and the memory that it is measured against."""

from __future__ import annotations

import os
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np

from framework.api.interop import tensor
from framework.trait.backend import Backend

Work: TypeAlias = Callable[[], object]

_ROUNDS = 7
_ROUND_SECONDS = 0.02
_PATIENCE_SECONDS = 1.0
# Long enough for the threads of the library that just ran to stop spinning.
_PAUSE_SECONDS = 0.03


def once(work: Work, calls: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        work()
    return (time.perf_counter() - start) / calls


def seconds(work: Work) -> float:
    """The median of a few rounds, after a first call that compiles and fills the pools."""
    time.sleep(_PAUSE_SECONDS)
    work()
    first = once(work)
    rounds = min(_ROUNDS, int(_PATIENCE_SECONDS / first))
    calls = max(1, int(_ROUND_SECONDS / first))
    return statistics.median([once(work, calls) for _ in range(rounds)] or [first])


def finish(backend: Backend[Any], *results: object) -> None:
    """Wait for the results. A lazy backend computes only those that something still holds."""
    backend.synchronize()


def is_on_host(backend: Backend[Any]) -> bool:
    x = backend.from_host(np.zeros(4, np.float32))
    return np.shares_memory(backend.to_host(x), backend.to_host(x))


def host_bandwidth(nbytes: int) -> float:
    """Bytes read and written a second by a copy, on one core or on all, whichever is faster."""
    source, target = np.ones(nbytes, np.uint8), np.ones(nbytes, np.uint8)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parts = [np.array_split(array, cores or 1) for array in (target, source)]
    with ThreadPoolExecutor(cores) as pool:
        shared = seconds(lambda: list(pool.map(np.copyto, *parts)))
    return 2 * nbytes / min(shared, seconds(lambda: np.copyto(target, source)))


def device_bandwidth(backend: Backend[Any], nbytes: int) -> float:
    """The trait has no plain copy, so the cheapest op stands in for one."""
    x = tensor(np.ones(max(nbytes // 4, 1), np.float32), backend=backend)
    return 8 * x.numel() / seconds(lambda: finish(backend, -x))
