"""Operators that find and count equal things."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from framework.api import functional as F
from framework.onnx.runtime.arguments import AnyTensor, axis_of, positions, table
from framework.trait.dtypes import Array


def unique(
    x: AnyTensor, axis: int | None = None, sorted: int = 1
) -> tuple[AnyTensor, AnyTensor, AnyTensor, AnyTensor]:
    """The distinct slices, where each first is, which one each slice is, and their counts.

    Unlike the op, it takes all NaNs for one value.
    """
    x, dim = (x.flatten(), 0) if axis is None else (x, axis_of(axis, x.ndim))
    keys, missing = x.detach(), x.isnan()
    if missing.any().item():
        # As pairs of a flag and a number, NaNs are equal and still come last.
        keys = F.stack([missing.cast(x.dtype), keys.masked_fill(missing, 0)], -1)
    _, inverse, counts = F.unique(keys, return_inverse=True, return_counts=True, dim=dim)
    places = positions(len(inverse), x)
    firsts = F.full_like(counts, len(inverse)).scatter_reduce(0, inverse, places, "amin")
    if not sorted:
        firsts, by_appearance = firsts.sort()
        counts, inverse = counts[by_appearance], by_appearance.argsort()[inverse]
    return x.index_select(dim, firsts), firsts, inverse, counts


def _place_in(known: Array, values: AnyTensor) -> AnyTensor:
    """Where each value is in the sorted vector `known`, or -1."""
    entries = table(known, values)
    places = F.searchsorted(entries, values).clamp(max=len(known) - 1)
    return F.where(entries[places] == values, places, -1)


def _matches(tokens: AnyTensor, grams: Array, gap: int) -> tuple[AnyTensor, Array]:
    """A number for the n-gram at each place of `tokens`, or -1, and that of each of `grams`.

    Prefixes are numbered a token at a time, so the work does not grow with the pool.
    """
    starts = tokens.shape[1] - (grams.shape[1] - 1) * gap
    found, prefixes = F.zeros_like(tokens[:, :starts]), np.zeros(len(grams), np.int64)
    for step, column in enumerate(grams.T):
        alphabet, letters = np.unique(column, return_inverse=True)
        known, prefixes = np.unique(prefixes * len(alphabet) + letters, return_inverse=True)
        seen = _place_in(alphabet, tokens.narrow(1, step * gap, starts))
        found = _place_in(known, F.where(seen < 0, -1, found * len(alphabet) + seen))
    return found, prefixes


def tf_idf(
    x: AnyTensor,
    pool_int64s: Sequence[int],
    ngram_counts: Sequence[int],
    ngram_indexes: Sequence[int],
    min_gram_length: int,
    max_gram_length: int,
    max_skip_count: int,
    mode: str,
    weights: Sequence[float] | None = None,
) -> AnyTensor:
    """How often each n-gram of the pool is in each row. `ngram_counts` is where each n starts."""
    tokens = (x if x.ndim == 2 else x.unsqueeze(0)).int()
    # One more column, at -1, takes the n-grams that are not in the pool.
    counts = F.zeros(len(tokens), max(ngram_indexes) + 2, backend=x.backend.base)
    columns = np.array(ngram_indexes)
    for n, pool in enumerate(np.split(np.array(pool_int64s), ngram_counts[1:]), 1):
        grams, own, columns = (
            pool.reshape(-1, n),
            columns[: len(pool) // n],
            columns[len(pool) // n :],
        )
        if not len(grams) or not min_gram_length <= n <= max_gram_length:
            continue
        widest = min(max_skip_count + 1, (tokens.shape[1] - 1) // (n - 1)) if n > 1 else 1
        for gap in range(1, widest + 1):
            found, numbering = _matches(tokens, grams, gap)
            column_of = np.full(len(grams) + 1, -1)
            column_of[numbering] = own
            counts = counts.scatter_add(1, table(column_of, x)[found], F.ones_like(found).float())
    counts = counts[:, :-1] if mode != "IDF" else counts[:, :-1].clamp(max=1.0)
    if mode != "TF" and weights:
        by_column = np.ones(counts.shape[1])
        by_column[list(ngram_indexes)] = weights
        counts = counts * table(by_column, counts)
    return counts if x.ndim == 2 else counts.squeeze(0)
