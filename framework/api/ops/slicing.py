"""The slicing ops, as users call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import KindT
from framework.api.sizes import valid_shape
from framework.api.views import as_view_of, as_views_of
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
