"""Which primitives a kernel may write over: those donated to the op that is running."""

from __future__ import annotations

# The ids of primitives that nothing else can see, so no other thread can ask about them.
offered: set[int] = set()


def claim(primitive: object) -> bool:
    """Whether the kernel that got this argument may use its memory for a result. True at most once."""
    if id(primitive) not in offered:
        return False
    offered.remove(id(primitive))
    return True
