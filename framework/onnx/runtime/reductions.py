"""Reductions, scans and searches along axes. Each keeps an integer input's dtype."""

from __future__ import annotations

import math
from collections.abc import Callable

from framework.api import functional as F
from framework.api.kinds import Float
from framework.onnx.runtime.arguments import (
    AnyTensor,
    Plain,
    along,
    axis_of,
    ints,
    positions,
    widened,
)
from framework.onnx.runtime.shapes import flatten
from framework.trait.dtypes import highest, is_narrow, lowest


def _extreme(x: AnyTensor, dims: tuple[int, ...], keepdim: bool, largest: bool) -> AnyTensor:
    if all(x.shape[dim] for dim in dims):
        return x.amax(dims, keepdim) if largest else x.amin(dims, keepdim)
    low, high = (-math.inf, math.inf) if x.kind is Float else (lowest(x.dtype), highest(x.dtype))
    return F.full_like(x.any(dims, keepdim), low if largest else high, dtype=x.dtype)


def _squares(x: AnyTensor, dims: tuple[int, ...], keepdim: bool) -> AnyTensor:
    return (widened(x) if x.kind is Float else x).square().sum(dims, keepdim)


_FOLDS: dict[str, Callable[[AnyTensor, tuple[int, ...], bool], AnyTensor]] = {
    "sum": lambda x, dims, keep: x.sum(dims, keep),
    "prod": lambda x, dims, keep: x.prod(dims, keep),
    "mean": lambda x, dims, keep: widened(x).mean(dims, keep),
    "max": lambda x, dims, keep: _extreme(x, dims, keep, largest=True),
    "min": lambda x, dims, keep: _extreme(x, dims, keep, largest=False),
    "l1": lambda x, dims, keep: x.abs().sum(dims, keep),
    "l2": lambda x, dims, keep: F.vector_norm(widened(x), 2, dims, keep),
    "sum_square": _squares,
    "log_sum": lambda x, dims, keep: widened(x).sum(dims, keep).log(),
    "log_sum_exp": lambda x, dims, keep: widened(x).logsumexp(dims, keep),
}


def reduce_axes(
    x: AnyTensor,
    fold: str,
    axes: Plain | None = None,
    keepdims: int = 1,
    noop_with_empty_axes: int = 0,
) -> AnyTensor:
    """`x` reduced over `axes`. Without any, over all or, if `noop_with_empty_axes`, over none."""
    combine = _FOLDS[fold]
    dims = tuple(dict.fromkeys(axis_of(axis, x.ndim) for axis in ints(axes)))
    if not dims and (noop_with_empty_axes or not x.ndim):
        # Nothing is combined, but the steps before and after, such as a square, still apply.
        return combine(x.unsqueeze(-1), (x.ndim,), False).cast(x.dtype)
    return combine(x, dims or tuple(range(x.ndim)), bool(keepdims)).cast(x.dtype)


def last_argmax(x: AnyTensor, axis: int, keepdim: bool) -> AnyTensor:
    return x.shape[axis_of(axis, x.ndim)] - 1 - x.flip(axis).argmax(axis, keepdim)


def last_argmin(x: AnyTensor, axis: int, keepdim: bool) -> AnyTensor:
    return x.shape[axis_of(axis, x.ndim)] - 1 - x.flip(axis).argmin(axis, keepdim)


def accumulate(
    x: AnyTensor, fold: str, axis: int, exclusive: int = 0, reverse: int = 0
) -> AnyTensor:
    """The running `sum` or `prod`, from the far end if `reverse`."""
    dim = axis_of(axis, x.ndim)
    terms = x.flip(dim) if reverse else x
    if exclusive and x.shape[dim]:
        neutral = F.full_like(terms.narrow(dim, 0, 1), int(fold == "prod"))
        terms = F.cat([neutral, terms.narrow(dim, 0, x.shape[dim] - 1)], dim)
    y = (terms.cumsum(dim) if fold == "sum" else terms.cumprod(dim)).cast(x.dtype)
    return y.flip(dim) if reverse else y


def hardmax(x: AnyTensor, axis: int = -1) -> AnyTensor:
    axis = axis_of(axis, x.ndim)
    if not x.numel():
        return x
    places = along(positions(x.shape[axis], x), axis, x.ndim)
    return (places == x.argmax(axis, True)).cast(x.dtype)


def softmax(x: AnyTensor, axis: int = -1) -> AnyTensor:
    """ONNX defines it by steps in the dtype of `x`, so in a narrow one each step is rounded."""
    if not is_narrow(x.dtype) or not x.numel():
        return x.softmax(axis)
    powers = (x - x.detach().amax(axis, True)).exp()
    total = widened(powers).sum(axis, True)
    rounded = total.cast(x.dtype)
    return (powers / F.where(rounded.isinf(), total, rounded)).cast(x.dtype)


def log_softmax(x: AnyTensor, axis: int = -1) -> AnyTensor:
    """Where a probability is near 1, the op's result rounds to 0, and ONNX wants its digits."""
    logs = widened(x).log_softmax(axis)
    likely = logs > -0.5
    others = F.where(likely, 0.0, logs.exp()).sum(axis, True)
    return F.where(likely, F.log1p(-others.clamp(max=0.5)), logs).cast(x.dtype)


def softmax_from(x: AnyTensor, axis: int) -> AnyTensor:
    """The softmax over `axis` and all the axes after it, as before opset 13."""
    return softmax(flatten(x, axis)).reshape(x.shape)


def log_softmax_from(x: AnyTensor, axis: int) -> AnyTensor:
    return log_softmax(flatten(x, axis)).reshape(x.shape)


def hardmax_from(x: AnyTensor, axis: int) -> AnyTensor:
    return hardmax(flatten(x, axis)).reshape(x.shape)
