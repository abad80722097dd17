"""Levels of tracking, and `no_grad`.

All `require_grad` calls share level 1. Each `fw.grad` call takes a fresh, higher one, so that an
inner derivative treats an outer one's variable as a constant.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SHARED = 1

_levels = itertools.count(SHARED + 1)
# Levels up to this one record nothing, in this thread or task.
paused_up_to: ContextVar[int] = ContextVar("paused_up_to", default=0)


def fresh_level() -> int:
    return next(_levels)


@contextmanager
def no_grad() -> Iterator[None]:
    """Record nothing inside this block or decorated function. `fw.grad` still works within it."""
    token = paused_up_to.set(fresh_level())
    try:
        yield
    finally:
        paused_up_to.reset(token)
