"""The distributions ops, as users call them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.index_checks import holds_anywhere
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
