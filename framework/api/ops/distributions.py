"""The distributions ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check, widening
from framework.api import functional as F
from framework.api.autocasting import autocast_wide
from framework.api.composites import composite_op
from framework.api.index_checks import holds_anywhere
from framework.api.operands import align, as_tensor
from framework.api.sizes import valid_shape
from framework.trait.dtypes import working_dtype
from framework.trait.kinds import Float, Int

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


@composite_op
def bernoulli(x: Tensor[Float]) -> Tensor[Float]:
    """Each element 1 with the probability that `x` gives, and otherwise 0.

    Args:
        x: A tensor of kind Float.
    """
    check.kind("bernoulli", x, Float)
    if holds_anywhere(~((x >= 0) & (x <= 1))):
        raise ValueError("bernoulli: probabilities must be from 0 to 1")
    return (
        (F.rand(x.shape, dtype=working_dtype(x.dtype), backend=x.backend) < x)
        .cast(x.dtype)
        .detach()
    )


@autocast_wide
@composite_op
def gumbel_softmax(
    logits: Tensor[Float], tau: float = 1.0, hard: bool = False, *, dim: int = -1
) -> Tensor[Float]:
    """A soft sample from the classes along `dim`, which is nearer to one-hot for a lower `tau`.

    With `hard` it is one-hot, and has the soft one's gradient.

    Args:
        logits: A tensor of kind Float.
        tau: Needs `tau > 0`.
        dim: An axis.
    """
    check.kind("gumbel_softmax", logits, Float)
    tau = check.number("gumbel_softmax", "tau", tau)
    hard = check.flag("gumbel_softmax", "hard", hard)
    dim = check.dim("gumbel_softmax", dim, logits.ndim)
    check.holds("gumbel_softmax", tau > 0, "tau > 0", tau=tau)
    wide = logits.cast(working_dtype(logits.dtype))
    # A seed gives every dtype the same noise. A draw of 0 would give an infinity.
    uniform = F.maximum(
        F.rand(logits.shape, dtype="float32", backend=logits.backend), 2.0 ** (-25)
    ).cast(wide.dtype)
    soft = ((wide - (-uniform.log()).log()) / tau).softmax(dim)
    if hard and soft.numel():
        chosen = soft.zeros_like().scatter(dim, soft.argmax(dim, True), 1.0)
        soft = chosen + (soft - soft.detach())
    return soft.cast(logits.dtype)


@composite_op
def multinomial(x: Tensor[Float], num_samples: int, replacement: bool = False) -> Tensor[Int]:
    """Positions drawn from a vector of weights, or from each row of a matrix of them.

    The weights need not add up to 1. Without `replacement`, no position is drawn twice.

    Args:
        x: A tensor of kind Float. Needs `x.ndim in (1, 2) and x.shape[-1] > 0`.
        num_samples: Needs `num_samples > 0`.

    Needs:
        replacement or num_samples <= x.shape[-1]
    """
    check.kind("multinomial", x, Float)
    num_samples = check.integer("multinomial", "num_samples", num_samples)
    replacement = check.flag("multinomial", "replacement", replacement)
    if not (x.ndim in (1, 2) and x.shape[-1] > 0):
        raise ValueError(
            f"multinomial: expected a vector or a matrix of weights, got shape {x.shape}"
        )
    check.holds("multinomial", num_samples > 0, "num_samples > 0", num_samples=num_samples)
    check.holds(
        "multinomial",
        valid_shape("multinomial", (*x.shape[:-1], num_samples)),
        "valid_shape((*x.shape[:-1], num_samples))",
        x=x,
        num_samples=num_samples,
    )
    if not (replacement or num_samples <= x.shape[-1]):
        raise ValueError(
            f"multinomial: cannot draw {num_samples} of {x.shape[-1]} without replacement"
        )
    weights = x.detach().cast(working_dtype(x.dtype))
    peak = weights.amax(-1, keepdim=True)
    if holds_anywhere(~((weights >= 0) & (peak > 0) & (peak < math.inf))):
        raise ValueError("multinomial: weights must be finite and not negative, and not all 0")
    shares = weights / peak
    if replacement:
        ends = shares.cumsum(-1)
        # Above 0 and up to the total, so that a weight of 0 is never drawn.
        draws = 1 - F.rand((*x.shape[:-1], num_samples), dtype=shares.dtype, backend=x.backend)
        return F.searchsorted(ends, draws * ends.narrow(-1, -1, 1))
    # The first to arrive, where each waits for an exponential time at its own rate.
    waits = -(-F.rand(x.shape, dtype=shares.dtype, backend=x.backend)).log1p()
    return F.where(shares > 0, waits / shares, math.inf).topk(num_samples, largest=False)[1]


@composite_op
def normal(
    mean: Tensor[Float] | float, std: Tensor[Float] | float, size: Sequence[int] | None = None
) -> Tensor[Float]:
    """Random numbers from normal distributions, in the shape `size` or that which `mean` and `std`
    broadcast to.

    No gradient flows. For one, write `mean + std * randn_like(mean)`.

    Args:
        mean: A tensor of kind Float, or a number.
        std: A tensor of kind Float, or a number.
    """
    mean = as_tensor("normal", mean, like=std)
    std = as_tensor("normal", std, like=mean)
    mean, std = align("normal", Float, mean, std, lift=False)
    if size is not None:
        size = check.integers("normal", "size", size)
    if stored := widening.narrow_dtype(mean):
        mean = widening.widen(mean)
        std = widening.widen(std)
    if holds_anywhere(~(std >= 0)):
        raise ValueError("normal: std must be at least 0")
    shape = check.broadcast("normal", mean.shape, std.shape, size or ())
    if size is not None and shape != size:
        raise ValueError(f"normal: shapes {mean.shape} and {std.shape} do not broadcast to {size}")
    return widening.narrow(
        (mean + std * F.randn(shape, dtype=mean.dtype, backend=mean.backend)).detach(), stored
    )
