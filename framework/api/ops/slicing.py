"""The slicing ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import KindT
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _slice(x: Tensor[KindT], dim: int, start: int, stop: int, step: int) -> Tensor[KindT]:
    """The elements at `range(start, stop, step)` along `dim`, without a copy."""
    check.kind("slice", x, Kind)
    dim = check.dim("slice", dim, x.ndim)
    start = check.integer("slice", "start", start)
    stop = check.integer("slice", "stop", stop)
    step = check.integer("slice", "step", step)
    check.holds(
        "slice",
        x.ndim > 0 and 0 <= start <= x.shape[dim] and (0 <= stop <= x.shape[dim]) and (step > 0),
        "x.ndim > 0 and 0 <= start <= x.shape[dim] and 0 <= stop <= x.shape[dim] and step > 0",
        x=x,
        start=start,
        dim=dim,
        stop=stop,
        step=step,
    )
    return x.wrap(x.backend._slice(x.primitive, dim, start, stop, step))


def _unslice(x: Tensor[KindT], dim: int, start: int, step: int, size: int) -> Tensor[KindT]:
    """Zeros, `size` long in `dim`, that hold `x` at every `step`th place from `start`."""
    check.kind("unslice", x, Kind)
    dim = check.dim("unslice", dim, x.ndim)
    start = check.integer("unslice", "start", start)
    step = check.integer("unslice", "step", step)
    size = check.integer("unslice", "size", size)
    check.holds(
        "unslice",
        x.ndim > 0
        and 0 <= start <= size
        and (step > 0)
        and (x.shape[dim] <= len(range(start, size, step))),
        "x.ndim > 0 and 0 <= start <= size and step > 0 and x.shape[dim] <= len(range(start, size, step))",
        x=x,
        start=start,
        size=size,
        step=step,
        dim=dim,
    )
    return x.wrap(x.backend._unslice(x.primitive, dim, start, step, size))


def narrow(x: Tensor[KindT], dim: int, start: int, length: int) -> Tensor[KindT]:
    """`length` elements along `dim` from `start`, without a copy. A negative start counts from the
    end.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0, "a 0-d tensor has no axis to
            narrow"`.
        dim: An axis.
        start: An int.
        length: An int.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.narrow(x, 0, 1, 2), [2.0, 3.0])
    """
    check.kind("narrow", x, Kind)
    dim = check.dim("narrow", dim, x.ndim)
    start = check.integer("narrow", "start", start)
    length = check.integer("narrow", "length", length)
    if not x.ndim > 0:
        raise ValueError("narrow: a 0-d tensor has no axis to narrow")
    size = x.shape[dim]
    if not -size <= start <= size:
        raise IndexError(f"narrow: start {start} is out of range for dim {dim} of shape {x.shape}")
    first = start + size if start < 0 else start
    if not 0 <= length <= size - first:
        raise ValueError(
            f"narrow: cannot take {length} elements from {start} in dim {dim} of shape {x.shape}"
        )
    return F._slice(x, dim, first, first + length, 1)
