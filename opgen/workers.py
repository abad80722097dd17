"""Spreading pure work over the cores.

The workers are forked, so they start with all that has been imported and parsed. They are no pool:
each ends when the work does, even if its parent was killed, and so none lives on holding the tree.
"""

from __future__ import annotations

import os
import pickle
import threading
from collections.abc import Callable, Sequence
from typing import BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MAX_TICKETS = 256  # a ticket is one byte


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def forked_map(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`function` of each item. They are started in order, so put the slow ones first."""
    tickets, writer = os.pipe()
    os.write(writer, bytes(range(min(len(items), _MAX_TICKETS))))
    os.close(writer)

    def work() -> dict[int, R]:
        done = {}
        while ticket := os.read(tickets, 1):
            for index in range(ticket[0], len(items), _MAX_TICKETS):
                done[index] = function(items[index])
        return done

    # A fork copies no threads, but it does copy the locks that they hold.
    count = min(core_count(), len(items)) if threading.active_count() == 1 else 1
    children: dict[int, BinaryIO] = {}
    try:
        for _ in range(count - 1):
            reader, writer = os.pipe()
            if (child := os.fork()) == 0:
                os.close(reader)
                _serve(work, writer)
            os.close(writer)
            children[child] = os.fdopen(reader, "rb")
        results = work()
        for pipe in children.values():
            if sent := pipe.read():
                results |= pickle.loads(sent)
    finally:
        os.read(tickets, _MAX_TICKETS)
        os.close(tickets)
        for pipe in children.values():
            pipe.close()
        for child in children:
            os.waitpid(child, 0)
    # What a worker failed at is done again here, where its error can be raised.
    return [results[i] if i in results else function(item) for i, item in enumerate(items)]


def _serve(work: Callable[[], object], writer: int) -> NoReturn:
    try:
        with os.fdopen(writer, "wb") as pipe:
            pipe.write(pickle.dumps(work()))
    finally:
        os._exit(0)
