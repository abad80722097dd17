"""How attention divides its queries: into blocks, so that its memory grows only with the length, and by heads."""

from __future__ import annotations

import math
from collections.abc import Sequence

_MOST_SCORES, _FEWEST_QUERIES = 1 << 25, 128


def score_blocks(query: Sequence[int], keys: int, is_causal: bool) -> list[tuple[int, int, int]]:
    """For a shape of queries: where each block starts and stops, and how many of the keys it sees."""
    *batch, rows, _ = query
    fitting = _MOST_SCORES // max(math.prod(batch) * keys, 1)
    if rows <= max(fitting, _FEWEST_QUERIES):
        return [(0, rows, keys)]
    size = max(fitting // _FEWEST_QUERIES, 1) * _FEWEST_QUERIES
    edges = [(start, min(start + size, rows)) for start in range(0, rows, size)]
    return [(start, stop, min(stop, keys) if is_causal else keys) for start, stop in edges]


def heads_per_key(query: Sequence[int], key: Sequence[int]) -> int:
    """How many of the query's heads (axis -3) each of the key's serves; 0 if their batch axes do not fit."""
    if query[:-2] == key[:-2]:
        return 1
    fits = (
        len(query) == len(key) and query[:-3] == key[:-3] and key[-3] and query[-3] % key[-3] == 0
    )
    return query[-3] // key[-3] if fits else 0
