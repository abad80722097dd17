"""The slicing ops, as users call them."""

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
from framework.api.views import as_view_of, as_views_of
from framework.trait.dtypes import Scalar, holds_value
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _copy(x: Tensor[KindT]) -> Tensor[KindT]:
    """The values in memory of their own, so that a view no longer holds on to all that it is part
    of.
    """
    check.kind("copy", x, Kind)
    return F._unslice(x.reshape(x.numel()), 0, 0, 1, x.numel()).reshape(x.shape)


def _slice(x: Tensor[KindT], dim: int, start: int, stop: int, step: int) -> Tensor[KindT]:
    """The elements at `range(start, stop, step)` along `dim`, without a copy."""
    check.kind("slice", x, Kind)
    dim = check.dim("slice", dim, x.ndim)
    start = check.integer("slice", "start", start)
    stop = check.integer("slice", "stop", stop)
    step = check.integer("slice", "step", step)
    check.holds(
        "slice",
        x.ndim > 0 and 0 <= start <= x.shape[dim] and 0 <= stop <= x.shape[dim] and step > 0,
        "x.ndim > 0 and 0 <= start <= x.shape[dim] and 0 <= stop <= x.shape[dim] and step > 0",
        x=x,
        start=start,
        dim=dim,
        stop=stop,
        step=step,
    )
    return x.wrap(x.backend._slice(x.primitive, dim, start, stop, step))


def _split(x: Tensor[KindT], sizes: Sequence[int], dim: int) -> tuple[Tensor[KindT], ...]:
    """Consecutive pieces of `x` along `dim`, without a copy.

    One op and not many slices, so that the gradient is one join and not a full-size sum per
    piece.
    """
    check.kind("split", x, Kind)
    sizes = check.integers("split", "sizes", sizes)
    dim = check.dim("split", dim, x.ndim)
    if x.ndim <= 0:
        raise ValueError("split: a 0-d tensor has no axis to split")
    if not (sum(sizes) == x.shape[dim] and min(sizes, default=0) >= 0):
        raise ValueError(f"split: sizes {sizes} do not make up dim {dim} of shape {x.shape}")
    return x.wrap_all(x.backend._split(x.primitive, sizes, dim))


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
        and step > 0
        and x.shape[dim] <= len(range(start, size, step)),
        "x.ndim > 0 and 0 <= start <= size and step > 0 and x.shape[dim] <= len(range(start, size, step))",
        x=x,
        start=start,
        size=size,
        step=step,
        dim=dim,
    )
    check.holds(
        "unslice",
        valid_shape("unslice", x.shape[:dim] + (size,) + x.shape[dim + 1 :]),
        "valid_shape(x.shape[:dim] + (size,) + x.shape[dim + 1 :])",
        x=x,
        dim=dim,
        size=size,
    )
    return x.wrap(x.backend._unslice(x.primitive, dim, start, step, size))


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


def chunk(x: Tensor[KindT], chunks: int, dim: int = 0) -> tuple[Tensor[KindT], ...]:
    """`x` cut along `dim` into at most `chunks` pieces, without a copy.

    All but the last have the same size, so there may be fewer: 6 elements in 4 chunks give 3
    pieces.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        chunks: Needs `chunks > 0`.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.chunk(x, 2), [[1.0, 2.0], [3.0]])
    """
    check.kind("chunk", x, Kind)
    chunks = check.integer("chunk", "chunks", chunks)
    dim = check.dim("chunk", dim, x.ndim)
    if x.ndim <= 0:
        raise ValueError("chunk: a 0-d tensor has no axis to split")
    check.holds("chunk", chunks > 0, "chunks > 0", chunks=chunks)
    if x.shape[dim] == 0:
        return as_views_of(x, F._split(x, (0,) * chunks, dim))
    return as_views_of(x, x.split((x.shape[dim] + chunks - 1) // chunks, dim))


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


def narrow(x: Tensor[KindT], dim: int, start: int, length: int) -> Tensor[KindT]:
    """`length` elements along `dim` from `start`, without a copy. A negative start counts from the
    end.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.narrow(x, 0, 1, 2), [2.0, 3.0])
    """
    check.kind("narrow", x, Kind)
    dim = check.dim("narrow", dim, x.ndim)
    start = check.integer("narrow", "start", start)
    length = check.integer("narrow", "length", length)
    if x.ndim <= 0:
        raise ValueError("narrow: a 0-d tensor has no axis to narrow")
    size = x.shape[dim]
    if not -size <= start <= size:
        raise IndexError(f"narrow: start {start} is out of range for dim {dim} of shape {x.shape}")
    first = start + size if start < 0 else start
    if not 0 <= length <= size - first:
        raise ValueError(
            f"narrow: cannot take {length} elements from {start} in dim {dim} of shape {x.shape}"
        )
    return as_view_of(x, F._slice(x, dim, first, first + length, 1))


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


def select(x: Tensor[KindT], dim: int, index: int) -> Tensor[KindT]:
    """The slice at `index` along `dim`, without that axis and without a copy.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.select(x, 1, -1), [2.0, 4.0])
    """
    check.kind("select", x, Kind)
    dim = check.dim("select", dim, x.ndim)
    index = check.integer("select", "index", index)
    if x.ndim <= 0:
        raise ValueError("select: a 0-d tensor has no axis to select from")
    size = x.shape[dim]
    if not -size <= index < size:
        raise IndexError(f"select: index {index} is out of range for dim {dim} of size {size}")
    return as_view_of(x, x.narrow(dim, index % size, 1).squeeze(dim))


def split(
    x: Tensor[KindT], split_size_or_sections: int | Sequence[int], dim: int = 0
) -> tuple[Tensor[KindT], ...]:
    """`x` cut along `dim` into pieces of one size, or of the sizes listed, without a copy.

    With one size, the last piece holds what is left and may be shorter.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.split(x, 2), [[1.0, 2.0], [3.0]])
    """
    check.kind("split", x, Kind)
    split_size_or_sections = check.one_of(
        "split", "split_size_or_sections", split_size_or_sections, check.integer, check.integers
    )
    dim = check.dim("split", dim, x.ndim)
    if x.ndim <= 0:
        raise ValueError("split: a 0-d tensor has no axis to split")
    if not isinstance(split_size_or_sections, int):
        return as_views_of(x, F._split(x, split_size_or_sections, dim))
    length = x.shape[dim]
    size = split_size_or_sections
    if size < min(length, 1):
        raise ValueError(
            f"split: cannot cut dim {dim} of shape {x.shape} into pieces of size {size}"
        )
    full_pieces = (length - 1) // size if length else 0
    return as_views_of(x, F._split(x, (size,) * full_pieces + (length - size * full_pieces,), dim))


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


def tensor_split(
    x: Tensor[KindT], indices_or_sections: int | Sequence[int], dim: int = 0
) -> tuple[Tensor[KindT], ...]:
    """`x` cut along `dim` into so many pieces of nearly one size, or at these positions, without a
    copy.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.tensor_split(x, 2), [[1.0, 2.0], [3.0]])
    """
    check.kind("tensor_split", x, Kind)
    indices_or_sections = check.one_of(
        "tensor_split", "indices_or_sections", indices_or_sections, check.integer, check.integers
    )
    dim = check.dim("tensor_split", dim, x.ndim)
    if x.ndim <= 0:
        raise ValueError("tensor_split: a 0-d tensor has no axis to split")
    length = x.shape[dim]
    if isinstance(indices_or_sections, int):
        count = indices_or_sections
        if not 0 < count <= 1 << 20:
            raise ValueError(
                f"tensor_split: the number of sections must be from 1 to 2**20, got {count}"
            )
        return as_views_of(
            x,
            F._split(
                x, [length // count + (piece < length % count) for piece in range(count)], dim
            ),
        )
    cuts = [0, *[min(max(at + length * (at < 0), 0), length) for at in indices_or_sections], length]
    return as_views_of(
        x,
        tuple(
            [
                F._slice(x, dim, cuts[piece], max(cuts[piece], cuts[piece + 1]), 1)
                for piece in range(len(cuts) - 1)
            ]
        ),
    )


def unbind(x: Tensor[KindT], dim: int = 0) -> tuple[Tensor[KindT], ...]:
    """The slices of `x` along `dim`, each without that axis.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        dim: An axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.unbind(x, dim=1), [[1.0, 3.0], [2.0, 4.0]])
    """
    check.kind("unbind", x, Kind)
    dim = check.dim("unbind", dim, x.ndim)
    if x.ndim <= 0:
        raise ValueError("unbind: a 0-d tensor has no axis to unbind")
    shape = x.shape[:dim] + x.shape[dim + 1 :]
    return as_views_of(
        x, tuple(F._reshape(piece, shape) for piece in F._split(x, (1,) * x.shape[dim], dim))
    )


def unfold(x: Tensor[KindT], dimension: int, size: int, step: int) -> Tensor[KindT]:
    """The windows of `size` elements along `dimension`, `step` apart. A new last axis runs over
    each.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dimension: An axis.
        step: Needs `step > 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0])
        >>> fw.testing.assert_close(fw.unfold(x, 0, 2, 1), [[1.0, 2.0], [2.0, 3.0]])
    """
    check.kind("unfold", x, Kind)
    dimension = check.dim("unfold", dimension, x.ndim)
    size = check.integer("unfold", "size", size)
    step = check.integer("unfold", "step", step)
    check.holds("unfold", step > 0, "step > 0", step=step)
    length = x.shape[dimension] if x.ndim else 1
    if not 0 <= size <= length:
        raise ValueError(
            f"unfold: no window of size {size} fits dim {dimension} of shape {x.shape}"
        )
    if x.ndim == 0:
        return as_view_of(x, F._slice(x.flatten(), 0, 0, size, 1))
    count = (length - size) // step + 1
    shape = valid_shape("unfold", x.shape[:dimension] + (count, size) + x.shape[dimension + 1 :])
    if step == size:
        windows = F._slice(x, dimension, 0, count * size, 1)
    else:
        starts = F.arange(0, length - size + 1, step, backend=x.backend).unsqueeze(1)
        windows = F._index_select(
            x, dimension, (starts + F.arange(size, backend=x.backend)).flatten()
        )
    return as_view_of(x, F._reshape(windows, shape).movedim(dimension + 1, -1))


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
