"""Checks on the arguments of the classification losses. Each takes the op's name first."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from framework.api import functional as F
from framework.api.index_checks import bounds_of
from framework.trait.dtypes import DTYPES
from framework.trait.kinds import Float, Int

if TYPE_CHECKING:
    from framework.api.tensor import Tensor

_WIDEST = DTYPES["int64"]


def class_axis(op: str, x: Tensor[Float], weight: Tensor[Float] | None) -> int:
    """The axis of `x` that has a score for each class. `weight` has an entry for each."""
    if x.ndim == 0 or x.shape[min(x.ndim - 1, 1)] == 0:
        raise ValueError(f"{op}: x needs an axis of at least one class, got shape {x.shape}")
    axis = min(x.ndim - 1, 1)
    if weight is not None and weight.shape != (x.shape[axis],):
        raise ValueError(
            f"{op}: weight needs an entry for each of {x.shape[axis]} classes, "
            f"got shape {weight.shape}"
        )
    return axis


def class_labels(
    op: str, target: Tensor[Any], x: Tensor[Float], axis: int, ignore_index: int
) -> Tensor[Int]:
    """`target` in the default Int dtype, each entry being a class or `ignore_index`.

    A negative label does not count from the end: it is far more often a mistake.
    """
    expected = x.shape[:axis] + x.shape[axis + 1 :]
    if target.shape != expected:
        raise ValueError(
            f"{op}: x of shape {x.shape} needs class indices of shape {expected}, "
            f"got {target.shape}"
        )
    labels = target if target.dtype == _WIDEST else target.int()
    classes = x.shape[axis]
    least, greatest = bounds_of(labels)
    if least < 0 or greatest >= classes:
        least, greatest = bounds_of(F.where(labels == ignore_index, 0, labels))
    if least < 0 or greatest >= classes:
        wrong = least if least < 0 else greatest
        raise IndexError(f"{op}: target {wrong} is out of range for {classes} classes")
    return labels
