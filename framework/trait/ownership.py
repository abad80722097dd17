"""Which primitives a kernel may write over: those donated to the op that is running."""

from __future__ import annotations

# The ids of primitives that nothing else can see, so no other thread can ask about them.
offered: set[int] = set()


def is_offered(primitive: object) -> bool:
    """Whether the kernel that got this as an argument may use its memory for a result."""
    return id(primitive) in offered
