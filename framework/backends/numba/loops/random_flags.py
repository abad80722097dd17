"""Random flags from a hash of each one's position, so that threads need share no state."""

from __future__ import annotations

import numpy as np
from numpy import uint32

from framework.backends.numba.runtime import jit, pool
from framework.backends.numba.runtime.native import prefer_wide_vectors
from framework.backends.numba.runtime.threads import parallel_for
from framework.trait.dtypes import DTYPES, Array, Shape
from framework.trait.seeding import generator

_RUN = 1 << 14  # flags for each pair of keys from the seeded generator


@jit.inline
def _mix(bits: uint32) -> uint32:
    """MurmurHash3's finaliser: each bit of the input flips about half of the result's."""
    bits = uint32(uint32(bits ^ (bits >> uint32(16))) * uint32(0x85EBCA6B))
    bits = uint32(uint32(bits ^ (bits >> uint32(13))) * uint32(0xC2B2AE35))
    return uint32(bits ^ (bits >> uint32(16)))


@jit.kernel
def _draw(out: Array, keys: Array, limit: int, start: int, stop: int) -> None:
    prefer_wide_vectors()
    for run in range(start, stop):
        flags, first, second = out[run * _RUN : (run + 1) * _RUN], keys[run, 0], keys[run, 1]
        for index in range(len(flags)):
            bits = _mix(uint32(_mix(uint32(uint32(index) + first)) ^ second))
            flags[index] = uint32(bits >> uint32(1)) < uint32(limit)


def bernoulli(size: Shape, p: float) -> Array:
    out = pool.empty(size, DTYPES["bool"])
    keys = generator().integers(2**32, size=(-(-out.size // _RUN), 2), dtype=np.uint32)
    parallel_for(_draw, len(keys), _RUN, out.reshape(-1), keys, round(p * 2**31))
    return out
