"""The masking ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check, index_checks
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT
from framework.api.operands import align, unify
from framework.trait.kinds import Bool, Float, Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _masked(x: Tensor[Float] | float, weight: Tensor[Float] | float) -> Tensor[Float]:
    """`x`, with 0 for an infinity or NaN whose weight is 0."""
    x, weight = unify("masked", Float, x, weight)
    return x.wrap(x.backend._masked(x.primitive, weight.primitive))


def _masked_scores(
    scores: Tensor[Float] | float, mask: Tensor[Float] | float, hidden: Tensor[Bool] | bool
) -> Tensor[Float]:
    """`scores + mask`, but `-inf` where `mask` is, whatever the score, and 0 where `hidden`."""
    scores, mask, hidden = unify("masked_scores", (Float, Float, Bool), scores, mask, hidden)
    return scores.wrap(
        scores.backend._masked_scores(scores.primitive, mask.primitive, hidden.primitive)
    )


def _share(x: Tensor[Float] | float, level: Tensor[Float] | float) -> Tensor[Float]:
    """`exp(x - level)` for a `level` that is at least `x`: 0 for an `x` of `-inf`, and 1 where both
    are `inf`.
    """
    x, level = unify("share", Float, x, level)
    return x.wrap(x.backend._share(x.primitive, level.primitive))


def _times(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """`x * y`, but 0 where either is 0, even if the other is infinite or NaN."""
    x, y = unify("times", Float, x, y)
    return x.wrap(x.backend._times(x.primitive, y.primitive))


@composite_op
def masked_scatter(x: Tensor[KindT], mask: Tensor[Bool], source: Tensor[KindT]) -> Tensor[KindT]:
    """`x` with the elements of `source`, in order, at the places where `mask` holds.

    Args:
        x: A tensor of kind Float, Int or Bool.
        mask: A tensor of kind Bool.
        source: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> mask = fw.tensor([True, False, True])
        >>> source = fw.tensor([7.0, 8.0, 9.0])
        >>> fw.testing.assert_close(fw.masked_scatter(x, mask, source), [7.0, 2.0, 8.0])
    """
    x, mask, source = align("masked_scatter", (Kind, Bool, Kind), x, mask, source, lift=False)
    shape = check.broadcast("masked_scatter", x.shape, mask.shape)
    counts = mask.expand(shape).flatten().cumsum(0)
    needed = index_checks.bounds_of(counts)[1]
    if needed > source.numel():
        raise ValueError(
            f"masked_scatter: the mask has {needed} places, and source only {source.numel()} elements"
        )
    supply = F.cat([F.zeros(1, dtype=x.dtype, backend=x.backend), source.flatten()])
    return F.where(mask, F._index_select(supply, 0, counts).reshape(shape), x)
