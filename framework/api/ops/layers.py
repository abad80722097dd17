"""The layers ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_narrow
from framework.api.composites import composite_op
from framework.api.kinds import FloatOrBoolT
from framework.api.operands import align, unify
from framework.trait.dtypes import working_dtype
from framework.trait.kinds import Bool, Float, FloatOrBool
from framework.trait.shapes import fits_within

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _bias_backward(slope: Tensor[Float]) -> Tensor[Float]:
    """The gradient of a vector that was added to every row: the sum over all axes but the last."""
    check.kind("bias_backward", slope, Float)
    check.holds("bias_backward", slope.ndim >= 2, "slope.ndim >= 2", slope=slope)
    if (from_kernel := slope.backend._bias_backward(slope.primitive)) is not None:
        return slope.wrap(from_kernel)
    return slope.sum(tuple(range(slope.ndim - 1)))


def _drop(x: Tensor[Float] | float, kept: Tensor[Bool] | bool, scale: float) -> Tensor[Float]:
    """`x` times `scale` where `kept`, and 0 elsewhere."""
    x, kept = unify("drop", (Float, Bool), x, kept)
    scale = check.number("drop", "scale", scale)
    return x.wrap(x.backend._drop(x.primitive, kept.primitive, scale))


def _masked_softmax(scores: Tensor[Float], mask: Tensor[Float]) -> Tensor[Float]:
    """Softmax along the last axis of `scores + mask`; zeros for a row whose mask is all `-inf`."""
    scores, mask = align("masked_softmax", Float, scores, mask, lift=False)
    hidden = (mask == -math.inf).all(-1, keepdim=True)
    return F.where(hidden, 0, F._masked_scores(scores, mask, hidden).softmax(-1))


def _per_channel(x: Tensor[Float], rank: int) -> Tensor[Float]:
    """A vector shaped to broadcast along axis 1 of a tensor with `rank` axes."""
    check.kind("per_channel", x, Float)
    rank = check.integer("per_channel", "rank", rank)
    check.holds("per_channel", x.ndim == 1, "x.ndim == 1", x=x)
    return x.reshape(x.shape + (1,) * (rank - 2))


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


@composite_op
def dropout(x: Tensor[Float], p: float = 0.5, training: bool = True) -> Tensor[Float]:
    """In training, each element set to 0 with probability `p`, and the rest divided by `1 - p`.

    Args:
        x: A tensor of kind Float.
        p: Needs `0 <= p <= 1`.
    """
    check.kind("dropout", x, Float)
    p = check.number("dropout", "p", p)
    training = check.flag("dropout", "training", training)
    check.holds("dropout", 0 <= p <= 1, "0 <= p <= 1", p=p)
    if not training or p == 0:
        return x.clone()
    if p == 1:
        return F._drop(x, F.zeros((), dtype=Bool, backend=x.backend), 1)
    return F._drop(x, F._bernoulli(x.shape, 1 - p, backend=x.backend), 1 / (1 - p))


@composite_op
def glu(x: Tensor[Float], dim: int = -1) -> Tensor[Float]:
    """The gated linear unit: the first half of `x` along `dim`, times the sigmoid of the second.

    Args:
        x: A tensor of kind Float.
        dim: An axis.

    Needs:
        x.ndim >= 1 and x.shape[dim] % 2 == 0

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([4.0, 6.0, 0.0, 100.0])
        >>> fw.testing.assert_close(fw.glu(x), [2.0, 6.0])
    """
    check.kind("glu", x, Float)
    dim = check.dim("glu", dim, x.ndim)
    if not (x.ndim >= 1 and x.shape[dim] % 2 == 0):
        raise ValueError(f"glu: cannot halve dim {dim} of shape {x.shape}")
    if stored := widening.narrow_dtype(x):
        x = widening.widen(x)
    half = x.shape[dim] // 2
    return widening.narrow(x.narrow(dim, 0, half) * x.narrow(dim, half, half).sigmoid(), stored)


@autocast_narrow
@composite_op
def linear(
    x: Tensor[Float], weight: Tensor[Float], bias: Tensor[Float] | None = None
) -> Tensor[Float]:
    """`x @ weight.T + bias`, for a weight of shape `(out_features, in_features)`.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.
        bias: A tensor of kind Float, or None.

    Needs:
        x.ndim >= 1 and weight.ndim in (1, 2) and x.shape[-1] == weight.shape[-1]

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0]])
        >>> weight = fw.tensor([[1.0, 0.0], [3.0, 4.0]])
        >>> bias = fw.tensor([10.0, 20.0])
        >>> fw.testing.assert_close(fw.linear(x, weight, bias), [[11.0, 31.0]])
    """
    x, weight, bias = align("linear", Float, x, weight, bias, optional=(2,))
    if not (x.ndim >= 1 and weight.ndim in (1, 2) and x.shape[-1] == weight.shape[-1]):
        raise ValueError(
            f"linear: cannot apply a weight of shape {weight.shape} to shape {x.shape}"
        )
    if not (bias is None or fits_within(bias.shape, x.shape[:-1] + weight.shape[:-1])):
        raise ValueError(
            f"linear: a bias of shape {bias.shape} does not fit a result of shape {x.shape[:-1] + weight.shape[:-1]}"
        )
    if (
        from_kernel := x.backend.linear(
            x.primitive, weight.primitive, None if bias is None else bias.primitive
        )
    ) is not None:
        return x.wrap(from_kernel)
    columns = weight.T if weight.ndim == 2 else weight
    if bias is None:
        return x @ columns
    dtype = working_dtype(x.dtype)
    return (x.cast(dtype) @ columns.cast(dtype) + bias).cast(x.dtype)


@autocast_narrow
@composite_op
def prelu(x: Tensor[Float], weight: Tensor[Float]) -> Tensor[Float]:
    """A leaky ReLU with a learned slope: one for each channel (axis 1), or one for all.

    Args:
        x: A tensor of kind Float.
        weight: A tensor of kind Float.

    Needs:
        weight.ndim <= 1 and (weight.numel() == 1 or weight.shape == x.shape[1:2])

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[-2.0, -2.0], [0.0, 3.0]])
        >>> weight = fw.tensor([0.5, 0.25])
        >>> fw.testing.assert_close(fw.prelu(x, weight), [[-1.0, -0.5], [0.0, 3.0]])
    """
    x, weight = align("prelu", Float, x, weight, lift=False)
    if not (weight.ndim <= 1 and (weight.numel() == 1 or weight.shape == x.shape[1:2])):
        raise ValueError(
            f"prelu: needs one slope, or one for each channel of shape {x.shape}, got shape {weight.shape}"
        )
    wide, slopes = x.cast(working_dtype(x.dtype)), weight.cast(working_dtype(x.dtype))
    slopes = slopes.reshape(()) if weight.numel() == 1 else F._per_channel(slopes, x.ndim)
    # The unused branch has a gradient of 0, which must not meet an infinite `x`.
    return F.where(wide > 0, wide, F._times(wide, slopes)).cast(x.dtype)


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
    of `key` and `value` serves a run of the query's heads.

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
    factor = 1 / math.sqrt(max(query.shape[-1], 1)) if scale is None else scale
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
