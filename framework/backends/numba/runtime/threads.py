"""Splitting a kernel's work over threads.

Kernels are serial and release the GIL; plain Python threads run them side by side. Unlike Numba's
own threading layers this needs no second compilation, survives `fork`, and may be called from
several threads at once.
"""

from __future__ import annotations

import atexit
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable
from contextvars import ContextVar
from queue import SimpleQueue
from typing import Any

import numba
import numpy as np
from numba._dispatcher import compute_fingerprint

from framework.backends.numba.runtime import sharing
from framework.trait.threads import get_num_threads

# Sharing out a job takes as long as a simple kernel needs for about half this many elements.
THREADED_SIZE = 1 << 16
# An input of this size takes the threaded path and splits into several uneven pieces.
LARGE_SIZE = 2 * THREADED_SIZE + (THREADED_SIZE >> 1) + 3
_PIECES_PER_THREAD = 8
_Piece = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_ssize_t] * 3)


def _c_address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _yield_address() -> int:
    if sys.platform == "win32":
        return _c_address(ctypes.windll.kernel32.SwitchToThread)
    return _c_address(ctypes.CDLL(None).sched_yield)


class _Team:
    """The helper threads. Each watches the queue while jobs keep coming, and otherwise sleeps."""

    def __init__(self) -> None:
        self.words = np.zeros(sharing.QUEUE_WORDS, np.intp)
        self.queue: int = self.words.ctypes.data
        self.start_afresh()

    def start_afresh(self) -> None:
        self.words[:] = 0
        self.words[sharing.YIELD] = _yield_address()
        self._calls: SimpleQueue[None] = SimpleQueue()
        self._threads = 0
        self._closed = False
        self._lock = threading.Lock()

    def wake(self, helpers: int) -> None:
        """A helper that dozes off just after this is no harm: the caller does what nobody takes."""
        if self._closed:
            return
        self.words[sharing.ALLOWED] = get_num_threads() - 1
        missing = helpers - self.words.item(sharing.AWAKE) - self._calls.qsize()
        if missing <= 0:
            return
        serve = sharing.compiled_serve().ctypes
        with self._lock:
            while self._threads < helpers and threading.main_thread().is_alive():
                threading.Thread(
                    target=self._work, args=(serve,), name="framework-kernels", daemon=True
                ).start()
                self._threads += 1
        for _ in range(missing):
            self._calls.put(None)

    def _work(self, serve: Callable[[int], None]) -> None:
        while True:
            self._calls.get()
            if not self._closed:
                serve(self.queue)

    def close(self) -> None:
        """Helpers must leave compiled code before the interpreter unloads it."""
        self._closed, self.words[sharing.ALLOWED] = True, 0
        while self._threads:
            time.sleep(0.001)
            if not self.words[sharing.AWAKE]:
                return


class Lender:
    """Another library's OpenMP threads, on which kernels run while it is `lender`.

    Those threads spin for milliseconds after their own work, so ours would have to fight them for
    the cores. `count` says how many the library uses. Where it has no OpenMP, ours run after all.
    """

    def __init__(self, library: str, count: Callable[[], int]) -> None:
        self.count = count
        start = getattr(ctypes.CDLL(library), "GOMP_parallel", None)
        self.start = _c_address(start) if start else 0
        self._loans: dict[tuple[int, int], tuple[int, Any]] = {}
        if hasattr(os, "register_at_fork"):  # OpenMP would wait for threads that the child lacks
            os.register_at_fork(after_in_child=lambda: setattr(self, "start", 0))

    def loan(self, workers: int) -> int:
        """Always of all the threads: OpenMP ends those that a region leaves out."""
        sizes = self.count(), workers
        if sizes not in self._loans:
            words = np.array([self.start, sharing.compiled_join().address, *sizes], np.intp)
            self._loans.setdefault(sizes, (words.ctypes.data, words))
        return self._loans[sizes][0]


lender: ContextVar[Lender | None] = ContextVar("lender", default=None)
_TEAM = _Team()
atexit.register(_TEAM.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_TEAM.start_afresh)
_addresses: dict[tuple[Any, object], int | None] = {}


def threads_for(work: int) -> int:
    """How many threads a job that touches this many elements is worth."""
    most, lent = get_num_threads(), lender.get()
    return max(min(most, lent.count() if lent else most, 2 * work // THREADED_SIZE), 1)


def _ready_to_share(threads: int) -> tuple[Any, int]:
    """The compiled function that shares out a job, and its first argument."""
    if (lent := lender.get()) and lent.start:
        return sharing.compiled_share_on_loan(), lent.loan(threads)
    share = sharing.compiled_share()
    _TEAM.wake(threads - 1)
    return share, _TEAM.queue


def parallel_for(kernel: Callable[..., object], count: int, cost: int, *args: Any) -> None:
    """Call `kernel(*args, start, stop)` over pieces of `range(count)`.

    `cost` is about how many elements one item touches. The pieces depend on the number of threads,
    so an item's result must not depend on which piece it is in. A `@jit.kernel` is shared out
    without the GIL; any other function takes it for each piece.
    """
    threads = 1 if count * cost < THREADED_SIZE else min(threads_for(count * cost), count)
    if threads < 2:
        kernel(*args, 0, count)
        return
    pieces = min(count, threads * _PIECES_PER_THREAD, 2 * count * cost // THREADED_SIZE)
    address = _address_of(kernel, args) if hasattr(kernel, "py_func") else None
    if address is None:
        _share_python(kernel, args, count, min(pieces, 2 * threads), threads)
        return
    share, queue = _ready_to_share(threads)
    if sharing.launch(share.address, queue, address, count, pieces, args):
        kernel(*args, 0, count)  # a helper cannot hand its exception over, so meet it again here
        raise MemoryError(f"{kernel.__name__}: no memory for the kernel's scratch space")


def _address_of(kernel: Any, args: tuple[Any, ...]) -> int | None:
    """The kernel as compiled for these arguments; None if it has a result, which needs Python."""
    try:
        key = (kernel, compute_fingerprint(args))
    except NotImplementedError:  # a type such as str, which only the slow way knows
        key = (kernel, numba.typeof(args))
    if key not in _addresses:
        signature = (*map(numba.typeof, args), numba.intp, numba.intp)
        kernel.compile(signature)
        compiled = kernel.overloads[signature]
        address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        _addresses[key] = address if compiled.signature.return_type == numba.none else None
    return _addresses[key]


def _share_python(
    work: Callable[..., object], args: tuple[Any, ...], count: int, pieces: int, threads: int
) -> None:
    outcomes: list[BaseException | int] = []
    job = np.zeros(sharing.JOB_WORDS, np.intp)
    job[:4] = _c_address(_PYTHON_PIECE), id(job), count, pieces
    _python_jobs[id(job)] = work, args, outcomes
    try:
        share, queue = _ready_to_share(threads)
        share.ctypes(queue, job.ctypes.data)
    finally:
        del _python_jobs[id(job)]
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
        count -= outcome
    if count:  # Ctrl-C struck a callback outside its `try`, and ctypes swallowed it
        raise KeyboardInterrupt


_python_jobs: dict[int, tuple[Callable[..., object], tuple[Any, ...], list[Any]]] = {}


def _python_piece(job: int, start: int, stop: int) -> int:
    work, args, outcomes = _python_jobs[job]
    try:
        work(*args, start, stop)
        outcomes.append(stop - start)
    except BaseException as error:  # the caller raises it
        outcomes.append(error)
    return 0


_PYTHON_PIECE = _Piece(_python_piece)
