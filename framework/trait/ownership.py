"""Which primitives a kernel may write over: those donated to the op that is running."""

from __future__ import annotations

import sys
from types import SimpleNamespace
from typing import Any

from framework.trait.backend import Backend

# The ids of primitives that nothing else can see, so no other thread can ask about them.
offered: set[int] = set()
# The reference count of what one attribute alone holds. Read that attribute afresh to compare with it:
# whether a local variable counts depends on the version of Python.
_example = SimpleNamespace(held=object())
ALONE = sys.getrefcount(_example.held)


def claim(primitive: object) -> bool:
    """Whether the kernel that got this argument may use its memory for a result. True at most once."""
    if id(primitive) not in offered:
        return False
    offered.remove(id(primitive))
    return True


def run_offering(
    backend: Backend[Any], op: str, arguments: tuple[Any, ...], spare: set[int]
) -> Any:
    """Run a kernel that may claim the primitives with the ids in `spare`.

    Even if it raises, `spare` is left with just those that it did claim.
    """
    offered.update(spare)
    try:
        return backend.run_with_offer(op, arguments)
    finally:
        unclaimed = spare & offered
        offered.difference_update(unclaimed)
        spare -= unclaimed
