"""The one setting for how many threads the CPU kernels use."""

from __future__ import annotations

import os


def _default() -> int:
    setting = os.environ.get("FRAMEWORK_NUM_THREADS")
    if setting is not None:
        if not setting.isdecimal() or int(setting) < 1:
            raise ValueError(f"FRAMEWORK_NUM_THREADS must be at least 1, not {setting!r}")
        return int(setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_count = _default()


def get_num_threads() -> int:
    """How many threads a kernel of the numba backend may use."""
    return _count


def set_num_threads(count: int) -> None:
    """Set that number. It starts as `FRAMEWORK_NUM_THREADS`, or else the number of usable cores."""
    global _count
    if type(count) is not int or count < 1:
        raise ValueError(f"set_num_threads: needs an int of at least 1, got {count!r}")
    _count = count
