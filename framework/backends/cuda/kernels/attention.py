"""Attention in 16 bits and its gradients by cuDNN, which stores no weights."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from framework.backends.cuda.runtime import device, views
from framework.backends.cuda.runtime.array import DeviceArray, allocate
from framework.backends.cuda.runtime.copies import copy, copy_into, filled
from framework.backends.cuda.runtime.device import Graph, Operand
from framework.backends.cuda.runtime.rows import ADD
from framework.backends.strided.layout import (
    VECTOR_BYTES,
    Layout,
    dense,
    planned,
    strided,
    strides_in,
)
from framework.trait.dtypes import DTYPES, Shape, is_narrow

# Each new shape takes cuDNN a compilation, which a few queries or scores would not make up for.
_FEWEST_QUERIES, _FEWEST_SCORES = 64, 1 << 22
# To add in a fixed order, the backward pass stores the gradients of so many scores at once.
_MOST_SCORES, _SHORTEST_TILE = 1 << 27, 256
_SINGLE, _WIDTH = DTYPES["float32"], VECTOR_BYTES // 2


def _operand(x: Layout) -> Operand:
    """cuDNN wants a stride even for an axis of one element."""
    reach = max(size * step for size, step in zip(x.shape, x.strides, strict=True))
    return Operand(x.dtype, x.shape, (*[step or reach for step in x.strides[:-1]], 1))


def _like(x: Layout, shape: Shape) -> Layout:
    """With the heads and the positions in the order of `x`, so that joining the heads copies nothing."""
    order = (0, 2, 1, 3) if x.strides[1] < x.strides[2] else range(4)
    return strided(x.dtype, shape, strides_in(order, shape))


@planned
def _plan(
    operation: str, inputs: tuple[Layout, ...], scale: float, is_causal: bool
) -> tuple[Callable[..., None] | None, list[Layout]]:
    query, key, value = inputs[:3]
    options = {"attn_scale": scale, "use_causal_mask": is_causal}
    if operation == "sdpa":
        options["generate_stats"], rows = True, query.shape[:-1]
        outputs = [_like(query, (*rows, value.shape[-1])), dense(_SINGLE, (*rows, 1))]
    else:
        options["use_deterministic_algorithm"] = True
        outputs = [_like(x, x.shape) for x in (query, key, value)]
    named = dict(zip(("q", "k", "v", "o", "dO", "stats"), map(_operand, inputs), strict=False))
    graph = Graph(operation, named, list(map(_operand, outputs)), options, 2**62)
    return device.current.routine(graph), outputs


def _run(
    operation: str, inputs: Sequence[DeviceArray], scale: float, is_causal: bool
) -> list[DeviceArray] | None:
    routine, layouts = _plan(operation, tuple([x.layout for x in inputs]), scale, is_causal)
    if routine is None:
        return None
    outputs = list(map(allocate, layouts))
    routine(*[x.word for x in (*inputs, *outputs)])
    return outputs


def _suits(query: DeviceArray, key: DeviceArray, value: DeviceArray, scale: float) -> bool:
    return (
        is_narrow(query.dtype)
        and 0 < scale < math.inf
        and min(query.shape[-2], key.shape[-2]) >= _FEWEST_QUERIES
        and math.prod(query.shape[:-1]) * key.shape[-2] >= _FEWEST_SCORES
        and all(x.shape[-1] and x.shape[-1] % _WIDTH == 0 for x in (query, value))
    )


def _by_heads(x: DeviceArray) -> DeviceArray:
    """As (batch, heads, positions, width), in aligned rows."""
    *batch, heads = x.shape[:-2] or (1,)
    x = views.reshape(x, (math.prod(batch), heads, *x.shape[-2:]))
    *steps, last = [step for size, step in zip(x.shape, x.layout.strides, strict=True) if size > 1]
    is_aligned = x.layout.phase == 0 and all(step > 0 and step % _WIDTH == 0 for step in steps)
    return x if is_aligned and last == 1 else copy(x)


def attention(
    query: DeviceArray, key: DeviceArray, value: DeviceArray, scale: float, is_causal: bool
) -> DeviceArray | None:
    if not _suits(query, key, value, scale):
        return None
    found = _run("sdpa", [_by_heads(x) for x in (query, key, value)], scale, is_causal)
    return views.reshape(found[0], (*query.shape[:-1], value.shape[-1])) if found else None


def attention_backward(
    slope: DeviceArray,
    query: DeviceArray,
    key: DeviceArray,
    value: DeviceArray,
    scale: float,
    is_causal: bool,
) -> tuple[DeviceArray, DeviceArray, DeviceArray] | None:
    if not _suits(query, key, value, scale):
        return None
    inputs = [_by_heads(x) for x in (query, key, value)]
    if (forward := _run("sdpa", inputs, scale, is_causal)) is None:
        return None
    inputs += [forward[0], _by_heads(slope), forward[1]]
    heads, rows, columns = math.prod(query.shape[:-2]), query.shape[-2], key.shape[-2]
    tile = max(1 << (math.isqrt(_MOST_SCORES // heads) >> 1).bit_length(), _SHORTEST_TILE)
    if max(rows, columns) <= tile:
        found = _run("sdpa_backward", inputs, scale, is_causal)
    else:
        found = _in_tiles(inputs, tile, scale, is_causal)
    if found is None:
        return None
    of_query, of_key, of_value = map(views.reshape, found, (query.shape, key.shape, value.shape))
    return of_query, of_key, of_value


def _in_tiles(
    inputs: list[DeviceArray], tile: int, scale: float, is_causal: bool
) -> list[DeviceArray] | None:
    """The gradients, added up over square tiles of the scores."""
    totals = [filled(x.shape, 0, _SINGLE) for x in inputs[:3]]
    rows, columns = inputs[0].shape[2], inputs[1].shape[2]

    def piece(x: DeviceArray, start: int) -> DeviceArray:
        return views.take(x, 2, start, min(tile, x.shape[2] - start))

    for row in range(0, rows, tile):
        for column in range(0, min(columns, row + 1) if is_causal else columns, tile):
            starts = row, column, column, row, row, row
            *pieces, statistics = map(piece, inputs, starts)
            pieces.append(copy(statistics))
            parts = _run("sdpa_backward", pieces, scale, is_causal and row == column)
            if parts is None:
                return None
            for total, part in zip(map(piece, totals, starts), parts, strict=True):
                copy_into(total, ADD.function(total, part))
    return [copy(total, inputs[0].dtype) for total in totals]
