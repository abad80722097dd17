"""The joining ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check
from framework.api.kinds import KindT
from framework.api.operands import Several, align
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def cat(tensors: Sequence[Tensor[KindT]], dim: int = 0) -> Tensor[KindT]:
    """The tensors joined along `dim`. Their other sizes must agree.

    Args:
        tensors: Float, Int or Bool tensors.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> tensors = [fw.tensor([1.0]), fw.tensor([2.0, 3.0])]
        >>> fw.testing.assert_close(fw.cat(tensors), [1.0, 2.0, 3.0])
    """
    tensors = Several("cat", "tensors", tensors)
    (tensors,) = align("cat", Kind, tensors)
    dim = check.dim("cat", dim, tensors[0].ndim)
    if not all(each.ndim > 0 for each in tensors):
        raise ValueError("cat: cannot join 0-d tensors; use stack")
    if not all(
        each.ndim == tensors[0].ndim
        and each.shape[:dim] == tensors[0].shape[:dim]
        and (each.shape[dim + 1 :] == tensors[0].shape[dim + 1 :])
        for each in tensors
    ):
        raise ValueError(
            f"cat: shapes {[each.shape for each in tensors]} must agree outside dim {dim}"
        )
    return tensors[0].wrap(tensors[0].backend.cat([item.primitive for item in tensors], dim))
