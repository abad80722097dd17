"""The one source of randomness that every backend draws on."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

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


def get_rng_state() -> dict[str, Any]:
    """Where the random numbers have got to, on every backend, as a dict of plain values."""
    return dict(generator().bit_generator.state)


def set_rng_state(state: Mapping[str, Any]) -> None:
    """Go back to a state from `get_rng_state`."""
    global _generator
    bits: Any = np.random.PCG64(0)
    try:
        bits.state = state
    except (TypeError, ValueError, KeyError, OverflowError):
        raise ValueError(f"set_rng_state: {state!r} is no state from get_rng_state") from None
    _generator = np.random.Generator(bits)
