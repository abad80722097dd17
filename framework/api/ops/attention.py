"""The attention ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_narrow
from framework.api.composites import composite_op
from framework.api.kinds import FloatOrBoolT
from framework.api.operands import align, unify
from framework.api.rows import find_rows
from framework.api.score_blocks import heads_per_key, score_blocks
from framework.trait.dtypes import DTypeLike, working_dtype
from framework.trait.kinds import Bool, Float, FloatOrBool
from framework.trait.shapes import fits_within

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _attention(
    query: Tensor[Float],
    key: Tensor[Float],
    value: Tensor[Float],
    scale: float,
    is_causal: bool,
    mask: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """Attention without dropout, over inputs with the same batch axes but for grouped heads. No
    weights are kept.
    """
    query, key, value, mask = align("attention", Float, query, key, value, mask, optional=(3,))
    scale = check.number("attention", "scale", scale)
    is_causal = check.flag("attention", "is_causal", is_causal)
    check.holds(
        "attention",
        query.ndim == key.ndim == value.ndim >= 2 and heads_per_key(query.shape, key.shape) > 0,
        "query.ndim == key.ndim == value.ndim >= 2 and heads_per_key(query.shape, key.shape) > 0",
        query=query,
        key=key,
        value=value,
    )
    check.holds(
        "attention",
        mask is None or query.shape[:-2] == key.shape[:-2],
        "mask is None or query.shape[:-2] == key.shape[:-2]",
        mask=mask,
        query=query,
        key=key,
    )
    check.holds(
        "attention",
        query.shape[-1] == key.shape[-1] and key.shape[:-1] == value.shape[:-1],
        "query.shape[-1] == key.shape[-1] and key.shape[:-1] == value.shape[:-1]",
        query=query,
        key=key,
        value=value,
    )
    check.holds(
        "attention",
        mask is None or fits_within(mask.shape, (*query.shape[:-1], key.shape[-2])),
        "mask is None or _fits_within(mask.shape, (*query.shape[:-1], key.shape[-2]))",
        mask=mask,
        query=query,
        key=key,
    )
    check.holds(
        "attention",
        mask is None or not is_causal,
        "mask is None or not is_causal",
        mask=mask,
        is_causal=is_causal,
    )
    if (
        from_kernel := query.backend._attention(
            query.primitive,
            key.primitive,
            value.primitive,
            scale,
            is_causal,
            None if mask is None else mask.primitive,
        )
    ) is not None:
        return query.wrap(from_kernel)
    if stored := widening.narrow_dtype(query):
        query = widening.widen(query)
        key = widening.widen(key)
        value = widening.widen(value)
        mask = widening.widen(mask)
    if heads_per_key(query.shape, key.shape) > 1:
        key, value = F._repeat_heads(key, query.shape[-3]), F._repeat_heads(value, query.shape[-3])
    blocks, values = (
        score_blocks(query.shape, key.shape[-2], is_causal),
        F._unless_hidden(value, -2, mask),
    )
    if len(blocks) == 1:
        return widening.narrow(
            F._attention_weights(query, key, scale, is_causal, mask) @ values, stored
        )
    # A product would copy these for each block, unless their batch axes merge.
    queries, keys, values = [x.reshape(x.numel()).reshape(x.shape) for x in (query, key, values)]
    parts: list[Tensor[Float]] = []
    for start, stop, seen in blocks:
        rows = (
            mask
            if mask is None or mask.shape[-2:-1] != query.shape[-2:-1]
            else mask[..., start:stop, :]
        )
        weights = F._attention_weights(
            queries[..., start:stop, :], keys[..., :seen, :], scale, is_causal, rows, start
        )
        parts.append(weights @ values[..., :seen, :])
    return widening.narrow(F.cat(parts, -2), stored)


def _attention_backward(
    slope: Tensor[Float],
    query: Tensor[Float],
    key: Tensor[Float],
    value: Tensor[Float],
    scale: float,
    is_causal: bool,
    mask: Tensor[Float] | None = None,
) -> tuple[Tensor[Float], Tensor[Float], Tensor[Float]]:
    """The gradients of the query, key and value of `_attention`, from that of its result."""
    slope, query, key, value, mask = align(
        "attention_backward", Float, slope, query, key, value, mask, optional=(4,)
    )
    scale = check.number("attention_backward", "scale", scale)
    is_causal = check.flag("attention_backward", "is_causal", is_causal)
    check.holds(
        "attention_backward",
        query.ndim == key.ndim == value.ndim >= 2 and heads_per_key(query.shape, key.shape) > 0,
        "query.ndim == key.ndim == value.ndim >= 2 and heads_per_key(query.shape, key.shape) > 0",
        query=query,
        key=key,
        value=value,
    )
    check.holds(
        "attention_backward",
        mask is None or query.shape[:-2] == key.shape[:-2],
        "mask is None or query.shape[:-2] == key.shape[:-2]",
        mask=mask,
        query=query,
        key=key,
    )
    check.holds(
        "attention_backward",
        query.shape[-1] == key.shape[-1] and key.shape[:-1] == value.shape[:-1],
        "query.shape[-1] == key.shape[-1] and key.shape[:-1] == value.shape[:-1]",
        query=query,
        key=key,
        value=value,
    )
    check.holds(
        "attention_backward",
        mask is None or fits_within(mask.shape, (*query.shape[:-1], key.shape[-2])),
        "mask is None or _fits_within(mask.shape, (*query.shape[:-1], key.shape[-2]))",
        mask=mask,
        query=query,
        key=key,
    )
    check.holds(
        "attention_backward",
        mask is None or not is_causal,
        "mask is None or not is_causal",
        mask=mask,
        is_causal=is_causal,
    )
    check.holds(
        "attention_backward",
        slope.shape == (*query.shape[:-1], value.shape[-1]),
        "slope.shape == (*query.shape[:-1], value.shape[-1])",
        slope=slope,
        query=query,
        value=value,
    )
    if (
        from_kernel := slope.backend._attention_backward(
            slope.primitive,
            query.primitive,
            key.primitive,
            value.primitive,
            scale,
            is_causal,
            None if mask is None else mask.primitive,
        )
    ) is not None:
        return slope.wrap_all(from_kernel)
    if stored := widening.narrow_dtype(slope):
        slope = widening.widen(slope)
        query = widening.widen(query)
        key = widening.widen(key)
        value = widening.widen(value)
        mask = widening.widen(mask)
    group = heads_per_key(query.shape, key.shape)
    if group > 1:
        key, value = F._repeat_heads(key, query.shape[-3]), F._repeat_heads(value, query.shape[-3])
    blocks, given = score_blocks(query.shape, key.shape[-2], is_causal), [slope, query, key, value]
    # A product would copy these for each block, unless their batch axes merge.
    slopes, queries, keys, values = (
        given if len(blocks) == 1 else [x.reshape(x.numel()).reshape(x.shape) for x in given]
    )
    shown_queries, shown_keys = (
        F._unless_hidden(queries, -1, mask),
        F._unless_hidden(keys, -2, mask),
    )
    of_query: list[Tensor[Float]] = []
    # From the last block, which sees the most keys: the sums so far, and those of the keys that no more blocks see.
    sums: list[Tensor[Float]] = []
    reach = blocks[-1][2]
    done = [[x[..., reach:, :].zeros_like()] if reach < key.shape[-2] else [] for x in (key, value)]
    for start, stop, seen in reversed(blocks):
        rows = (
            mask
            if mask is None or mask.shape[-2:-1] != query.shape[-2:-1]
            else mask[..., start:stop, :]
        )
        weights = F._attention_weights(
            queries[..., start:stop, :], keys[..., :seen, :], scale, is_causal, rows, start
        )
        part = slopes[..., start:stop, :]
        score_slope = F._softmax_backward(
            F._matmul(part, values[..., :seen, :], False, True), weights, -1
        )
        of_query.append(F._matmul(score_slope, shown_keys[..., :seen, :]))
        terms = [
            F._matmul(score_slope, shown_queries[..., start:stop, :], True),
            F._matmul(weights, part, True),
        ]
        if seen < reach:
            reach, done = (
                seen,
                [
                    [*ends, F._copy(total[..., seen:, :])]
                    for ends, total in zip(done, sums, strict=False)
                ],
            )
        sums = (
            [total[..., :seen, :] + term for total, term in zip(sums, terms, strict=False)]
            if sums
            else terms
        )
    lists = [of_query, [*done[0], sums[0]], [*done[1], sums[1]]]
    query_slope, key_slope, value_slope = [
        F.cat(each[::-1], -2) if each[1:] else each[0] for each in lists
    ]
    if group > 1:
        key_slope, value_slope = [
            x.unflatten(-3, (x.shape[-3] // group, group)).sum(-3) for x in (key_slope, value_slope)
        ]
    return widening.narrow((query_slope * scale, key_slope * scale, value_slope), stored)


def _attention_weights(
    query: Tensor[Float],
    key: Tensor[Float],
    scale: float,
    is_causal: bool,
    mask: Tensor[Float] | None = None,
    first: int = 0,
) -> Tensor[Float]:
    """How much each query attends to each key. `mask` is added to the scores, and `first` is the
    place of the first query.
    """
    query, key, mask = align(
        "attention_weights", Float, query, key, mask, optional=(2,), lift=False
    )
    scale = check.number("attention_weights", "scale", scale)
    is_causal = check.flag("attention_weights", "is_causal", is_causal)
    first = check.integer("attention_weights", "first", first)
    check.holds(
        "attention_weights",
        min(query.ndim, key.ndim) >= 2,
        "min(query.ndim, key.ndim) >= 2",
        query=query,
        key=key,
    )
    check.holds(
        "attention_weights",
        mask is None or not is_causal,
        "mask is None or not is_causal",
        mask=mask,
        is_causal=is_causal,
    )
    check.holds("attention_weights", 0 <= first < 2**31, "0 <= first < 2**31", first=first)
    if stored := widening.narrow_dtype(query):
        query = widening.widen(query)
        key = widening.widen(key)
        mask = widening.widen(mask)
    scores = query * scale @ key.mT
    if mask is not None:
        return widening.narrow(F._masked_softmax(scores, mask), stored)
    if is_causal:
        return widening.narrow(
            F._softmax_where(
                F.arange(first, first + query.shape[-2], backend=query.backend).unsqueeze(1)
                >= F.arange(key.shape[-2], backend=query.backend),
                scores,
            ),
            stored,
        )
    return widening.narrow(scores.softmax(-1), stored)


def _mask_offsets(mask: Tensor[FloatOrBoolT], dtype: DTypeLike) -> Tensor[Float]:
    """What an attention mask adds to the scores: `-inf` where a Bool one is false."""
    check.kind("mask_offsets", mask, FloatOrBool)
    dtype = check.dtype("mask_offsets", dtype, mask.backend, Float)
    return (
        F.where(mask.bool(), F.zeros((), dtype=dtype, backend=mask.backend), -math.inf)
        if mask.kind is Bool
        else mask.cast(dtype)
    )


def _masked_scores(
    scores: Tensor[Float] | float, mask: Tensor[Float] | float, hidden: Tensor[Bool] | bool
) -> Tensor[Float]:
    """`scores + mask`, but `-inf` where `mask` is, whatever the score, and 0 where `hidden`."""
    scores, mask, hidden = unify("masked_scores", (Float, Float, Bool), scores, mask, hidden)
    return scores.wrap(
        scores.backend._masked_scores(scores.primitive, mask.primitive, hidden.primitive)
    )


def _masked_softmax(scores: Tensor[Float], mask: Tensor[Float]) -> Tensor[Float]:
    """Softmax along the last axis of `scores + mask`; zeros for a row whose mask is all `-inf`."""
    scores, mask = align("masked_softmax", Float, scores, mask, lift=False)
    hidden = (mask == -math.inf).all(-1, keepdim=True)
    return F.where(hidden, 0, F._masked_scores(scores, mask, hidden).softmax(-1))


def _repeat_heads(x: Tensor[Float], heads: int) -> Tensor[Float]:
    """Each slice along axis -3 repeated in place, so that there are `heads` of them."""
    check.kind("repeat_heads", x, Float)
    heads = check.integer("repeat_heads", "heads", heads)
    check.holds(
        "repeat_heads",
        x.ndim >= 3 and x.shape[-3] > 0 and heads >= 0 and heads % x.shape[-3] == 0,
        "x.ndim >= 3 and x.shape[-3] > 0 and heads >= 0 and heads % x.shape[-3] == 0",
        x=x,
        heads=heads,
    )
    return (
        x.unsqueeze(-3).expand(*x.shape[:-2], heads // x.shape[-3], *x.shape[-2:]).flatten(-4, -3)
    )


def _softmax_where(shown: Tensor[Bool], scores: Tensor[Float]) -> Tensor[Float]:
    """Softmax along the last axis, of the scores that are `shown`. The others get 0."""
    shown, scores = align("softmax_where", (Bool, Float), shown, scores, lift=False)
    as_rows = find_rows("_softmax_where", shown, scores)
    if as_rows and (from_rows := as_rows.run(shown, scores)):
        return from_rows[0]
    return F.where(shown, scores, -math.inf).softmax(-1)


def _unless_hidden(x: Tensor[Float], axis: int, mask: Tensor[Float] | None = None) -> Tensor[Float]:
    """`x`, with zeros in the rows that `mask` hides all along `axis`: -2 for keys, -1 for queries.

    Padding may hold anything, and a matrix product would make NaN of an infinity and its weight
    of 0.
    """
    x, mask = align("unless_hidden", Float, x, mask, optional=(1,), lift=False)
    axis = check.integer("unless_hidden", "axis", axis)
    check.holds(
        "unless_hidden",
        x.ndim >= 2 and axis in (-1, -2),
        "x.ndim >= 2 and axis in (-1, -2)",
        x=x,
        axis=axis,
    )
    if mask is None:
        return x.clone()
    matrices = mask.reshape((1,) * (2 - mask.ndim) + mask.shape)
    return F.where((matrices == -math.inf).all(axis).unsqueeze(-1), 0, x)


@composite_op
def rotate_pairs(
    x: Tensor[Float], cosines: Tensor[Float], sines: Tensor[Float], interleaved: bool = False
) -> Tensor[Float]:
    """Pairs of elements along the last axis turned by an angle each: the rotary encoding.

    `cosines` and `sines` have one element for each pair, and broadcast over the other axes of
    `x`. Of `2 * n` elements, `i` pairs with `i + n`; or with `interleaved`, `2 * i` with `2 * i +
    1`.

    Args:
        x: A tensor of kind Float.
        cosines: A tensor of kind Float.
        sines: A tensor of kind Float.

    Needs:
        min(x.ndim, cosines.ndim) > 0 and cosines.shape == sines.shape and x.shape[-1] == 2 *
            cosines.shape[-1]

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> cosines = fw.tensor([0.0, 1.0])
        >>> sines = fw.tensor([1.0, 0.0])
        >>> fw.testing.assert_close(fw.rotate_pairs(x, cosines, sines), [-3.0, 2.0, 1.0, 4.0])
    """
    x, cosines, sines = align("rotate_pairs", Float, x, cosines, sines, lift=False)
    interleaved = check.flag("rotate_pairs", "interleaved", interleaved)
    if not (
        min(x.ndim, cosines.ndim) > 0
        and cosines.shape == sines.shape
        and x.shape[-1] == 2 * cosines.shape[-1]
    ):
        raise ValueError(
            f"rotate_pairs: needs shapes (..., 2 * n), (..., n) and (..., n), got {x.shape}, {cosines.shape} and {sines.shape}"
        )
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
        cosines = widening.widen(cosines)
        sines = widening.widen(sines)
    if check.broadcast("rotate_pairs", x.shape[:-1], cosines.shape[:-1]) != x.shape[:-1]:
        raise ValueError(
            f"rotate_pairs: angles of shape {cosines.shape} do not fit shape {x.shape}"
        )
    pairs, dim = cosines.shape[-1], -1 if interleaved else -2
    first, second = x.unflatten(-1, (pairs, 2) if interleaved else (2, pairs)).unbind(dim)
    turned = F.stack([first * cosines - second * sines, first * sines + second * cosines], dim)
    return widening.narrow(turned.reshape(x.shape), stored)


@autocast_narrow
@composite_op
def scaled_dot_product_attention(
    query: Tensor[Float],
    key: Tensor[Float],
    value: Tensor[Float],
    attn_mask: Tensor[FloatOrBoolT] | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor[Float]:
    """`softmax(query @ key.mT * scale + mask) @ value`, over the last two axes.

    A Bool mask is true where a query may attend, and a Float one is added to the scores. With
    `is_causal`, query `i` attends to keys 0 to `i`. A query that may attend to nothing gives
    zeros. `scale` defaults to `1 / sqrt(query.shape[-1])`. With `enable_gqa`, each head (axis -3)
    of `key` and `value` serves a run of the query's heads. Only dropout, or a tracked mask,
    stores all the weights.

    Args:
        query: A tensor of kind Float.
        key: A tensor of kind Float.
        value: A tensor of kind Float.
        attn_mask: A tensor of kind Float or Bool, or None.
        dropout_p: Needs `0 <= dropout_p <= 1`.

    Needs:
        min(query.ndim, key.ndim, value.ndim) >= 2 and query.shape[-1] == key.shape[-1] and
            key.shape[-2] == value.shape[-2]
        attn_mask is None or not is_causal

    Example:
        >>> import framework as fw
        >>> query = fw.tensor([[1.0], [1.0]])
        >>> key = fw.tensor([[2.0], [2.0]])
        >>> value = fw.tensor([[2.0], [4.0]])
        >>> fw.testing.assert_close(fw.scaled_dot_product_attention(query, key, value, is_causal=True), [[2.0], [3.0]])
    """
    query, key, value, attn_mask = align(
        "scaled_dot_product_attention",
        (Float, Float, Float, FloatOrBool),
        query,
        key,
        value,
        attn_mask,
        optional=(3,),
        lift=False,
    )
    dropout_p = check.number("scaled_dot_product_attention", "dropout_p", dropout_p)
    is_causal = check.flag("scaled_dot_product_attention", "is_causal", is_causal)
    if scale is not None:
        scale = check.number("scaled_dot_product_attention", "scale", scale)
    enable_gqa = check.flag("scaled_dot_product_attention", "enable_gqa", enable_gqa)
    if not (
        min(query.ndim, key.ndim, value.ndim) >= 2
        and query.shape[-1] == key.shape[-1]
        and key.shape[-2] == value.shape[-2]
    ):
        raise ValueError(
            f"scaled_dot_product_attention: needs shapes (..., L, E), (..., S, E) and (..., S, V), got {query.shape}, {key.shape} and {value.shape}"
        )
    if not (attn_mask is None or not is_causal):
        raise ValueError("scaled_dot_product_attention: give attn_mask or is_causal, not both")
    check.holds(
        "scaled_dot_product_attention",
        0 <= dropout_p <= 1,
        "0 <= dropout_p <= 1",
        dropout_p=dropout_p,
    )
    factor = 1 / math.sqrt(max(query.shape[-1], 1)) if scale is None else scale
    group = heads_per_key(query.shape, key.shape) if key.shape[:-2] == value.shape[:-2] else 0
    if (
        attn_mask is None
        and dropout_p == 0
        and (group > 0 and query.ndim > 2 if enable_gqa else group == 1)
    ):
        # in 16 bits, for a kernel that takes them
        return F._attention(query, key, value, factor, is_causal)
    dtype = working_dtype(query.dtype)
    key, value = key.cast(dtype), value.cast(dtype)
    if enable_gqa:
        for shared in (key, value):
            if (
                min(query.ndim, shared.ndim) < 3
                or shared.shape[-3] == 0
                or query.shape[-3] % shared.shape[-3]
            ):
                raise ValueError(
                    f"scaled_dot_product_attention: the heads of shape {shared.shape} do not divide those of the query's {query.shape}"
                )
        key, value = F._repeat_heads(key, query.shape[-3]), F._repeat_heads(value, query.shape[-3])
    rows, columns = query.shape[-2], key.shape[-2]
    shape = (
        *check.broadcast(
            "scaled_dot_product_attention", query.shape[:-2], key.shape[:-2], value.shape[:-2]
        ),
        rows,
        columns,
    )
    if (
        attn_mask is not None
        and check.broadcast("scaled_dot_product_attention", shape, attn_mask.shape) != shape
    ):
        raise ValueError(
            f"scaled_dot_product_attention: a mask of shape {attn_mask.shape} does not fit scores of shape {shape}"
        )
    queries, keys, values = [
        x.cast(dtype).expand(*shape[:-2], *x.shape[-2:]) for x in (query, key, value)
    ]
    mask = None if attn_mask is None else F._mask_offsets(attn_mask, dtype)
    if dropout_p == 0:
        return F._attention(queries, keys, values, factor, is_causal, mask).cast(query.dtype)
    keys, values = F._unless_hidden(keys, -2, mask), F._unless_hidden(values, -2, mask)
    weights = F._attention_weights(
        F._unless_hidden(queries, -1, mask), keys, factor, is_causal, mask
    )
    return (weights.dropout(dropout_p) @ values).cast(query.dtype)
