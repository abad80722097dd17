"""The joining ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from framework.api import check, index_checks
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT
from framework.api.operands import Several, align, scalar_like
from framework.api.sizes import as_tuple, valid_shape
from framework.trait.dtypes import Scalar, holds_value
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def cat(tensors: Sequence[Tensor[KindT]], dim: int = 0) -> Tensor[KindT]:
    """The tensors joined along `dim`. Their other sizes must agree.

    Args:
        tensors: Float, Int or Bool tensors. Needs `all(each.ndim > 0 for each in tensors)`.
        dim: An axis.

    Needs:
        all(each.ndim == tensors[0].ndim and each.shape[:dim] == tensors[0].shape[:dim] and
            each.shape[dim + 1 :] == tensors[0].shape[dim + 1 :] for each in tensors)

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
        and each.shape[dim + 1 :] == tensors[0].shape[dim + 1 :]
        for each in tensors
    ):
        raise ValueError(
            f"cat: shapes {[each.shape for each in tensors]} must agree outside dim {dim}"
        )
    return tensors[0].wrap(tensors[0].backend.cat([item.primitive for item in tensors], dim))


@composite_op
def hstack(tensors: Sequence[Tensor[KindT]]) -> Tensor[KindT]:
    """The tensors joined along their second axis, or along their only one.

    Args:
        tensors: Float, Int or Bool tensors.

    Example:
        >>> import framework as fw
        >>> tensors = [fw.tensor([[1.0], [2.0]]), fw.tensor([[3.0], [4.0]])]
        >>> fw.testing.assert_close(fw.hstack(tensors), [[1.0, 3.0], [2.0, 4.0]])
    """
    tensors = Several("hstack", "tensors", tensors)
    (tensors,) = align("hstack", Kind, tensors, lift=False)
    return F.cat([index_checks.at_least_1d(x) for x in tensors], 1 if tensors[0].ndim > 1 else 0)


@composite_op
def pad(
    x: Tensor[KindT],
    pad: Sequence[int],
    mode: Literal["constant", "reflect", "replicate", "circular"] = "constant",
    value: Scalar | None = None,
) -> Tensor[KindT]:
    """`x` extended at both ends of its last axes, or cropped where a width is negative.

    `pad` holds the widths before and after the last axis, then those of the one before it, and so
    on. The new elements are `value` (zero by default), the mirror image, the edge, or the other
    end.

    Args:
        x: A tensor of kind Float, Int or Bool.
        mode: "constant", "reflect", "replicate" or "circular".

    Needs:
        len(pad) % 2 == 0 and len(pad) <= 2 * x.ndim
        mode == "constant" or not value

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0, 3.0]])
        >>> fw.testing.assert_close(fw.pad(x, (2, 1), mode="reflect"), [[3.0, 2.0, 1.0, 2.0, 3.0, 2.0]])
    """
    check.kind("pad", x, Kind)
    pad = check.integers("pad", "pad", pad)
    check.choice("pad", "mode", mode, "constant", "reflect", "replicate", "circular")
    if value is not None:
        value = check.scalar("pad", "value", value)
    if not (len(pad) % 2 == 0 and len(pad) <= 2 * x.ndim):
        raise ValueError(
            f"pad: needs two widths for each padded axis of shape {x.shape}, got {pad}"
        )
    if not (mode == "constant" or not value):
        raise ValueError(f"pad: mode {mode!r} takes no value, got {value}")
    fill = 0 if value is None else value
    if not holds_value(x.dtype, fill):
        raise ValueError(f"pad: {fill} is out of range for {x.dtype}")
    padded = x
    for axis, before, after in zip(range(x.ndim - 1, -1, -1), pad[::2], pad[1::2], strict=False):
        size = x.shape[axis]
        start = max(-before, 0)
        stop = size - max(-after, 0)
        widest = {
            "constant": math.inf,
            "reflect": size - 1,
            "replicate": math.inf if size else 0,
            "circular": stop - start,
        }
        if start > stop or max(before, after) > max(widest[mode], 0):
            raise ValueError(
                f"pad: cannot pad dim {axis} of shape {x.shape} by {(before, after)} in mode {mode!r}"
            )
        kept = padded if stop - start == size else F._slice(padded, axis, start, stop, 1)
        pieces: list[Tensor[Any]] = [kept]
        for place, width in ((0, before), (2, after)):
            if width > 0:
                if mode == "constant":
                    edge = scalar_like(x, fill)
                elif mode == "reflect":
                    edge = F._flip(padded.narrow(axis, -1 - width if place else 1, width), [axis])
                elif mode == "replicate":
                    edge = padded.narrow(axis, -1 if place else 0, 1)
                else:
                    edge = kept.narrow(axis, 0 if place else -width, width)
                border = valid_shape("pad", kept.shape[:axis] + (width,) + kept.shape[axis + 1 :])
                pieces.insert(place, F._expand(edge, border))
        padded = F.cat(pieces, axis) if len(pieces) > 1 else kept
    return padded.clone()


@composite_op
def roll(
    x: Tensor[KindT], shifts: int | Sequence[int], dims: int | Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` shifted along each of `dims`; what leaves one end comes in at the other.

    Without `dims`, the elements are shifted as if `x` were flat.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.roll(x, 1), [3.0, 1.0, 2.0])
    """
    check.kind("roll", x, Kind)
    shifts = check.one_of("roll", "shifts", shifts, check.integer, check.integers)
    if dims is not None:
        dims = check.one_of("roll", "dims", dims, check.integer, check.integers)
    named = () if dims is None else as_tuple(dims)
    if len(as_tuple(shifts)) != max(len(named), 1):
        raise ValueError(f"roll: needs one shift for each dim, got shifts {shifts} and dims {dims}")
    axes = [check.dim("roll", axis, x.ndim) for axis in named or (0,)]
    rolled = x if named and x.ndim else x.flatten()
    for shift, axis in zip(as_tuple(shifts), axes, strict=False):
        length = rolled.shape[axis]
        wrapped = shift % max(length, 1)
        pieces = F._split(rolled, (length - wrapped, wrapped), axis)
        rolled = F.cat([pieces[1], pieces[0]], axis)
    return F._reshape(rolled, x.shape)


@composite_op
def stack(tensors: Sequence[Tensor[KindT]], dim: int = 0) -> Tensor[KindT]:
    """Tensors of one shape, joined along a new axis at `dim`.

    Args:
        tensors: Float, Int or Bool tensors.
        dim: The position of the new axis.

    Needs:
        all(each.shape == tensors[0].shape for each in tensors)

    Example:
        >>> import framework as fw
        >>> tensors = [fw.tensor([1.0, 2.0]), fw.tensor([3.0, 4.0])]
        >>> fw.testing.assert_close(fw.stack(tensors, dim=1), [[1.0, 3.0], [2.0, 4.0]])
    """
    tensors = Several("stack", "tensors", tensors)
    (tensors,) = align("stack", Kind, tensors, lift=False)
    dim = check.dim("stack", dim, tensors[0].ndim + 1)
    if not all(each.shape == tensors[0].shape for each in tensors):
        raise ValueError(f"stack: shapes {[each.shape for each in tensors]} must be the same")
    shape = valid_shape("stack", tensors[0].shape[:dim] + (1,) + tensors[0].shape[dim:])
    return F.cat([F._reshape(each, shape) for each in tensors], dim)


@composite_op
def vstack(tensors: Sequence[Tensor[KindT]]) -> Tensor[KindT]:
    """The tensors joined along their first axis, with each vector as a row.

    Args:
        tensors: Float, Int or Bool tensors.

    Example:
        >>> import framework as fw
        >>> tensors = [fw.tensor([1.0, 2.0]), fw.tensor([3.0, 4.0])]
        >>> fw.testing.assert_close(fw.vstack(tensors), [[1.0, 2.0], [3.0, 4.0]])
    """
    tensors = Several("vstack", "tensors", tensors)
    (tensors,) = align("vstack", Kind, tensors, lift=False)
    return F.cat([x if x.ndim > 1 else x.reshape(1, x.numel()) for x in tensors])
