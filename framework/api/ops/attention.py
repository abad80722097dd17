"""The attention ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from framework.api import check, widening
from framework.api import functional as F
from framework.api.kinds import FloatOrBoolT
from framework.api.operands import align
from framework.trait.dtypes import DTypeLike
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
    """Attention without dropout, over inputs with the same batch axes. No weights are kept."""
    query, key, value, mask = align("attention", Float, query, key, value, mask, optional=(3,))
    scale = check.number("attention", "scale", scale)
    is_causal = check.flag("attention", "is_causal", is_causal)
    check.holds(
        "attention",
        query.ndim == key.ndim == value.ndim >= 2 and query.shape[:-2] == key.shape[:-2],
        "query.ndim == key.ndim == value.ndim >= 2 and query.shape[:-2] == key.shape[:-2]",
        query=query,
        key=key,
        value=value,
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
    return widening.narrow(
        F._attention_weights(query, key, scale, is_causal, mask)
        @ F._unless_hidden(value, -2, mask),
        stored,
    )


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
        query.ndim == key.ndim == value.ndim >= 2 and query.shape[:-2] == key.shape[:-2],
        "query.ndim == key.ndim == value.ndim >= 2 and query.shape[:-2] == key.shape[:-2]",
        query=query,
        key=key,
        value=value,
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
    weights = F._attention_weights(query, key, scale, is_causal, mask)
    score_slope = F._softmax_backward(F._matmul(slope, value, False, True), weights, -1)
    query_slope = F._matmul(score_slope, F._unless_hidden(key, -2, mask))
    key_slope = F._matmul(score_slope, F._unless_hidden(query, -1, mask), True)
    return widening.narrow(
        (query_slope * scale, key_slope * scale, F._matmul(weights, slope, True)), stored
    )


def _attention_weights(
    query: Tensor[Float],
    key: Tensor[Float],
    scale: float,
    is_causal: bool,
    mask: Tensor[Float] | None = None,
) -> Tensor[Float]:
    """How much each query attends to each key. `mask` is added to the scores."""
    query, key, mask = align(
        "attention_weights", Float, query, key, mask, optional=(2,), lift=False
    )
    scale = check.number("attention_weights", "scale", scale)
    is_causal = check.flag("attention_weights", "is_causal", is_causal)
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
    if stored := widening.narrow_dtype(query):
        query = widening.widen(query)
        key = widening.widen(key)
        mask = widening.widen(mask)
    scores = query * scale @ key.mT
    if mask is not None:
        return widening.narrow(F._masked_softmax(scores, mask), stored)
    if is_causal:
        scores = F.where(
            F.arange(query.shape[-2], backend=query.backend).unsqueeze(1)
            >= F.arange(key.shape[-2], backend=query.backend),
            scores,
            -math.inf,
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
