"""The one source of randomness that every backend draws on."""

from __future__ import annotations

import numpy as np

_generator: np.random.Generator | None = None


def generator() -> np.random.Generator:
    """The generator for a random op's kernel to draw numbers, or a seed, from."""
    global _generator
    if _generator is None:
        _generator = np.random.default_rng()
    return _generator


def manual_seed(seed: int) -> None:
    """Make every random op that follows repeatable."""
    global _generator
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"manual_seed: the seed must be an int of at least 0, not {seed!r}")
    _generator = np.random.default_rng(seed)
