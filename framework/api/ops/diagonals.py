"""The diagonals ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.kinds import KindT
from framework.api.operands import scalar_like
from framework.api.sizes import valid_shape
from framework.api.views import as_view_of
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


@composite_op
def diag(x: Tensor[KindT], diagonal: int = 0) -> Tensor[KindT]:
    """A square matrix with the vector `x` on a diagonal, or that diagonal of the matrix `x`.

    A positive `diagonal` is above the main one.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim in (1, 2)`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.diag(x), [[1.0, 0.0], [0.0, 2.0]])
    """
    check.kind("diag", x, Kind)
    diagonal = check.integer("diag", "diagonal", diagonal)
    if x.ndim not in (1, 2):
        raise ValueError(f"diag: needs a vector or a matrix, got shape {x.shape}")
    if x.ndim == 2:
        return x.diagonal(diagonal)
    side = x.shape[0] + abs(diagonal)
    shape = valid_shape("diag", (side, side))
    return F._reshape(
        F._unslice(x, 0, max(diagonal, -diagonal * side), side + 1, side * side), shape
    )


@composite_op
def diag_embed(x: Tensor[KindT], offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor[KindT]:
    """Square matrices over `dim1` and `dim2`, with the last axis of `x` on one diagonal and zeros
    elsewhere.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.diag_embed(x), [[1.0, 0.0], [0.0, 2.0]])
    """
    check.kind("diag_embed", x, Kind)
    offset = check.integer("diag_embed", "offset", offset)
    dim1 = check.integer("diag_embed", "dim1", dim1)
    dim2 = check.integer("diag_embed", "dim2", dim2)
    if x.ndim <= 0:
        raise ValueError("diag_embed: a 0-d tensor has no axis to lay on a diagonal")
    size = x.shape[-1] + abs(offset)
    first, second = (
        check.dim("diag_embed", dim1, x.ndim + 1),
        check.dim("diag_embed", dim2, x.ndim + 1),
    )
    if first == second:
        raise ValueError(f"diag_embed: dim1 and dim2 must differ, got {dim1} and {dim2}")
    shape = valid_shape("diag_embed", (*x.shape[:-1], size, size))
    flat = F._unslice(
        x, x.ndim - 1, offset if offset > 0 else -offset * size, size + 1, size * size
    )
    return flat.reshape(shape).movedim((-2, -1), (first, second))


def diagonal(x: Tensor[KindT], offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor[KindT]:
    """The diagonals of the matrices that `dim1` and `dim2` span, as a new last axis.

    A positive `offset` picks a diagonal above the main one.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim1: An axis.
        dim2: An axis.

    Needs:
        dim1 != dim2

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.diagonal(x), [1.0, 4.0])
    """
    check.kind("diagonal", x, Kind)
    offset = check.integer("diagonal", "offset", offset)
    dim1 = check.dim("diagonal", dim1, x.ndim)
    dim2 = check.dim("diagonal", dim2, x.ndim)
    if dim1 == dim2:
        raise ValueError(
            f"diagonal: needs two different axes, got dim {dim1} of shape {x.shape} twice"
        )
    check.holds("diagonal", x.ndim >= 1, "x.ndim >= 1", x=x)
    rows, columns = x.shape[dim1], x.shape[dim2]
    length = max(min(rows + min(offset, 0), columns - max(offset, 0)), 0)
    flat = x.movedim((dim1, dim2), (-2, -1)).flatten(-2)
    start = max(offset, -offset * columns) if length else 0
    return as_view_of(
        x,
        F._slice(flat, -1, start, min(start + length * (columns + 1), rows * columns), columns + 1),
    )


@composite_op
def tril(x: Tensor[KindT], diagonal: int = 0) -> Tensor[KindT]:
    """Each matrix of `x` with zeros above a diagonal: the main one, or so many to the right of it.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim >= 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.tril(x), [[1.0, 0.0], [3.0, 4.0]])
    """
    check.kind("tril", x, Kind)
    diagonal = check.integer("tril", "diagonal", diagonal)
    if x.ndim < 2:
        raise ValueError(f"tril: needs a matrix or a batch of them, got shape {x.shape}")
    rows, columns = x.shape[-2:]
    last_kept = F.arange(rows, backend=x.backend).unsqueeze(1) + max(-rows, min(diagonal, columns))
    return F.where(F.arange(columns, backend=x.backend) <= last_kept, x, scalar_like(x, 0))


@composite_op
def triu(x: Tensor[KindT], diagonal: int = 0) -> Tensor[KindT]:
    """Each matrix of `x` with zeros below a diagonal: the main one, or so many to the right of it.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim >= 2`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.triu(x), [[1.0, 2.0], [0.0, 4.0]])
    """
    check.kind("triu", x, Kind)
    diagonal = check.integer("triu", "diagonal", diagonal)
    if x.ndim < 2:
        raise ValueError(f"triu: needs a matrix or a batch of them, got shape {x.shape}")
    rows, columns = x.shape[-2:]
    first_kept = F.arange(rows, backend=x.backend).unsqueeze(1) + max(-rows, min(diagonal, columns))
    return F.where(F.arange(columns, backend=x.backend) >= first_kept, x, scalar_like(x, 0))
