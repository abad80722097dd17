"""Attention with caches, masks and windows, and rotary position embeddings."""

from __future__ import annotations

import math
from functools import reduce

from framework.api import functional as F
from framework.api.kinds import Bool
from framework.onnx.runtime.arguments import AnyTensor, along, positions
from framework.onnx.runtime.reductions import softmax


def _heads_first(x: AnyTensor, heads: int | None) -> AnyTensor:
    """(batch, heads, length, size), also from (batch, length, heads * size)."""
    if x.ndim == 4:
        return x
    if x.ndim != 3 or not heads or x.shape[2] % heads:
        raise ValueError(f"cannot split shape {x.shape} into {heads} heads")
    return x.unflatten(2, (heads, x.shape[2] // heads)).transpose(1, 2)


def _visible(
    query: AnyTensor, keys: int, past: int, lengths: AnyTensor | None, left: int, right: int
) -> AnyTensor | None:
    """Which keys each query may see by its position alone; None if all. -1 is no bound."""
    if lengths is None and left < 0 and right < 0:
        return None
    queries, places = query.shape[2], positions(keys, query)
    first = past if lengths is None else along(lengths, 0, 4) - queries
    ahead = places - (positions(queries, query).unsqueeze(1) + first)
    conditions = [] if lengths is None else [places < along(lengths, 0, 4)]
    if left >= 0:
        conditions.append(ahead >= -left)
    if right >= 0:
        conditions.append(ahead <= right)
    return reduce(F.logical_and, conditions)


def _offsets(
    mask: AnyTensor | None, visible: AnyTensor | None, query: AnyTensor, keys: int
) -> AnyTensor | None:
    """What to add to the scores. A mask that is too short hides the keys beyond it."""
    zero = F.zeros((), dtype=query.dtype, backend=query.backend.base)
    if mask is not None:
        mask = F.where(mask, zero, -math.inf) if mask.kind is Bool else mask.cast(query.dtype)
        if mask.ndim and mask.shape[-1] < keys:
            mask = F.pad(mask, (0, keys - mask.shape[-1]), value=-math.inf)
    return mask if visible is None else F.where(visible, zero if mask is None else mask, -math.inf)


def multi_head_attention(
    query: AnyTensor,
    key: AnyTensor,
    value: AnyTensor,
    mask: AnyTensor | None = None,
    past_key: AnyTensor | None = None,
    past_value: AnyTensor | None = None,
    key_lengths: AnyTensor | None = None,
    q_num_heads: int | None = None,
    kv_num_heads: int | None = None,
    scale: float | None = None,
    is_causal: int = 0,
    left_window_size: int = -1,
    right_window_size: int = -1,
    softcap: float = 0.0,
    softmax_precision: str | None = None,
    qk_matmul_output_mode: int = 0,
) -> tuple[AnyTensor, AnyTensor, AnyTensor, AnyTensor]:
    """The result, the keys and values with their past, and the scores at the stage asked for."""
    packed, query = query.ndim == 3, _heads_first(query, q_num_heads)
    key, value = _heads_first(key, kv_num_heads), _heads_first(value, kv_num_heads)
    past = 0 if past_key is None else past_key.shape[2]
    if past_key is not None and past_value is not None:
        key, value = F.cat([past_key, key], 2), F.cat([past_value, value], 2)
    (batch, heads, queries, size), (_, shared, keys, _) = query.shape, key.shape
    if not shared or heads % shared:
        raise ValueError(f"{shared} heads of keys cannot serve {heads} heads of queries")
    right = 0 if is_causal else right_window_size
    visible = _visible(query, keys, past, key_lengths, left_window_size, right)
    offsets = _offsets(mask, visible, query, keys)

    def grouped(x: AnyTensor) -> AnyTensor:
        """The heads that share keys, as one longer run of queries: no keys are copied."""
        return x.reshape(batch, shared, heads // shared * queries, x.shape[3])

    # Half of the scale goes to each side, so that float16 products do not overflow.
    scale = 1 / math.sqrt(size) if scale is None else scale
    root = float(query.dtype.type(math.sqrt(abs(scale))))  # ONNX makes it a tensor of that dtype
    products = grouped(query * math.copysign(root, scale)) @ (key * root).mT
    scores = products.reshape(batch, heads, queries, keys)
    capped = F.tanh(scores / softcap) * softcap if softcap > 0 else scores
    logits = capped.cast(softmax_precision or capped.dtype)
    if offsets is None:
        weights = softmax(logits)
    else:
        # A query that may see nothing gives zeros.
        blind = (offsets == -math.inf).all(-1, keepdim=True)
        biased = logits + F.where(blind, 0.0, offsets).cast(logits.dtype)
        weights = F.where(blind, 0.0, softmax(biased))
    weights = weights.cast(query.dtype)
    y = (grouped(weights) @ value).cast(query.dtype).reshape(batch, heads, queries, value.shape[3])
    masked = capped + offsets if qk_matmul_output_mode == 2 and offsets is not None else capped
    shown = (scores, capped, masked, weights)[qk_matmul_output_mode]
    return y.transpose(1, 2).flatten(2) if packed else y, key, value, shown


def rotary_embedding(
    x: AnyTensor,
    cos: AnyTensor,
    sin: AnyTensor,
    position_ids: AnyTensor | None = None,
    interleaved: int = 0,
    num_heads: int | None = None,
    rotary_embedding_dim: int = 0,
) -> AnyTensor:
    """Pairs of each head's first features, turned by their position's angles."""
    heads = _heads_first(x, num_heads)
    if position_ids is not None:
        cos, sin = cos[position_ids], sin[position_ids]
    cos, sin = cos.unsqueeze(1), sin.unsqueeze(1)
    width = rotary_embedding_dim or heads.shape[3]
    turned, rest = heads.split((width, heads.shape[3] - width), 3)
    y = F.cat([F.rotate_pairs(turned, cos, sin, bool(interleaved)), rest], 3)
    return y if x.ndim == 4 else y.transpose(1, 2).flatten(2)
