"""The indexing ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING, overload

from framework.api.kinds import KindT
from framework.api.operands import unify
from framework.trait.kinds import Bool, Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


@overload
def masked_fill(
    x: Tensor[KindT], mask: Tensor[Bool] | bool, value: Tensor[KindT] | float
) -> Tensor[KindT]: ...


@overload
def masked_fill(
    x: float, mask: Tensor[Bool] | bool, value: Tensor[KindT] | float
) -> Tensor[KindT]: ...


def masked_fill(
    x: Tensor[KindT] | float, mask: Tensor[Bool] | bool, value: Tensor[KindT] | float
) -> Tensor[KindT]:
    """`value` where `mask` holds, and `x` elsewhere.

    Formula:
        where(mask, value, x)

    Args:
        x: A tensor of kind Float, Int or Bool, or a number.
        mask: A tensor of kind Bool, or a number.
        value: A tensor of kind Float, Int or Bool, or a number.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([-math.inf, 1.0])
        >>> mask = fw.tensor([True, False])
        >>> value = fw.tensor(0.0)
        >>> fw.testing.assert_close(fw.masked_fill(x, mask, value), [0.0, 1.0])
    """
    x, mask, value = unify("masked_fill", (Kind, Bool, Kind), x, mask, value)
    return x.wrap(x.backend.masked_fill(x.primitive, mask.primitive, value.primitive))
