"""The shape ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check
from framework.api import functional as F
from framework.api.kinds import KindT
from framework.api.sizes import fitted_shape, valid_shape
from framework.api.views import as_view_of
from framework.trait.kinds import Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _expand(x: Tensor[KindT], size: Sequence[int]) -> Tensor[KindT]:
    """`x` broadcast to a shape that is given in full."""
    check.kind("expand", x, Kind)
    size = check.integers("expand", "size", size)
    if not (
        len(valid_shape("expand", size)) >= x.ndim
        and all(had in (1, wanted) for had, wanted in zip(x.shape[::-1], size[::-1], strict=False))
    ):
        raise ValueError(f"expand: cannot expand shape {x.shape} to {size}")
    return x.wrap(x.backend._expand(x.primitive, size))


def _reshape(x: Tensor[KindT], shape: Sequence[int]) -> Tensor[KindT]:
    """The same elements in a shape that is given in full."""
    check.kind("reshape", x, Kind)
    shape = check.integers("reshape", "shape", shape)
    check.holds(
        "reshape",
        math.prod(valid_shape("reshape", shape)) == x.numel(),
        "prod(valid_shape(shape)) == x.numel()",
        shape=shape,
        x=x,
    )
    return x.wrap(x.backend._reshape(x.primitive, shape))


def broadcast_to(x: Tensor[KindT], size: Sequence[int]) -> Tensor[KindT]:
    """`x` repeated to a shape that it broadcasts to, without a copy.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Needs:
        len(size) >= x.ndim and all(have == 1 or want in (have, -1) for have, want in
            zip(x.shape[::-1], size[::-1], strict=False))

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.broadcast_to(x, (2, 2)), [[1.0, 2.0], [1.0, 2.0]])
    """
    check.kind("broadcast_to", x, Kind)
    size = check.integers("broadcast_to", "size", size)
    if not (
        len(size) >= x.ndim
        and all(
            have == 1 or want in (have, -1)
            for have, want in zip(x.shape[::-1], size[::-1], strict=False)
        )
    ):
        raise ValueError(f"broadcast_to: shape {x.shape} does not broadcast to {size}")
    extra = len(size) - x.ndim
    return as_view_of(
        x,
        F._expand(
            x,
            valid_shape(
                "broadcast_to",
                [
                    x.shape[at - extra] if n == -1 and at >= extra else n
                    for at, n in enumerate(size)
                ],
            ),
        ),
    )


def expand(
    x: Tensor[KindT], *args: int | Sequence[int], size: Sequence[int] | None = None
) -> Tensor[KindT]:
    """`x` repeated along its axes of size 1, and along new ones in front, without a copy.

    A size of -1 keeps that axis as it is.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0], [2.0]])
        >>> fw.testing.assert_close(fw.expand(x, (-1, 3)), [[1.0, 1.0, 1.0], [2.0, 2.0, 2.0]])
    """
    check.kind("expand", x, Kind)
    size = check.integers("expand", "size", check.spread("expand", "size", args, size))
    old = (1,) * (len(size) - x.ndim) + x.shape
    new = tuple([had if wanted == -1 else wanted for had, wanted in zip(old, size, strict=False)])
    if len(size) < x.ndim or -1 in size[: len(size) - x.ndim]:
        raise ValueError(f"expand: cannot expand shape {x.shape} to {size}")
    return as_view_of(x, F._expand(x, new))


def flatten(x: Tensor[KindT], start_dim: int = 0, end_dim: int = -1) -> Tensor[KindT]:
    """`x` with the axes from `start_dim` to `end_dim`, both included, merged into one.

    Args:
        x: A tensor of kind Float, Int or Bool.
        start_dim: An axis.
        end_dim: An axis.

    Needs:
        start_dim <= end_dim

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 2.0], [3.0, 4.0]])
        >>> fw.testing.assert_close(fw.flatten(x), [1.0, 2.0, 3.0, 4.0])
    """
    check.kind("flatten", x, Kind)
    start_dim = check.dim("flatten", start_dim, x.ndim)
    end_dim = check.dim("flatten", end_dim, x.ndim)
    if not start_dim <= end_dim:
        raise ValueError(f"flatten: start_dim {start_dim} comes after end_dim {end_dim}")
    merged = math.prod(x.shape[start_dim : end_dim + 1])
    return as_view_of(x, F._reshape(x, x.shape[:start_dim] + (merged,) + x.shape[end_dim + 1 :]))


def reshape(
    x: Tensor[KindT], *args: int | Sequence[int], shape: Sequence[int] | None = None
) -> Tensor[KindT]:
    """The same elements in another shape. One size may be -1, for whatever is left.

    Args:
        x: A tensor of kind Float, Int or Bool.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.reshape(x, (2, -1)), [[1.0, 2.0], [3.0, 4.0]])
    """
    check.kind("reshape", x, Kind)
    shape = check.integers("reshape", "shape", check.spread("reshape", "shape", args, shape))
    return as_view_of(x, F._reshape(x, fitted_shape("reshape", shape, x.shape)))


def squeeze(x: Tensor[KindT], dim: int | Sequence[int] | None = None) -> Tensor[KindT]:
    """`x` without its axes of size 1: all of them, or those among `dim`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: An axis, several, or None for all.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0], [2.0]])
        >>> fw.testing.assert_close(fw.squeeze(x), [1.0, 2.0])
    """
    check.kind("squeeze", x, Kind)
    dim = check.dims("squeeze", dim, x.ndim)
    return as_view_of(
        x,
        F._reshape(
            x, tuple([size for axis, size in enumerate(x.shape) if size != 1 or axis not in dim])
        ),
    )


def unflatten(x: Tensor[KindT], dim: int, sizes: Sequence[int]) -> Tensor[KindT]:
    """`x` with the axis `dim` split into several. One size may be -1, for whatever is left.

    Args:
        x: A tensor of kind Float, Int or Bool. Needs `x.ndim > 0`.
        dim: An axis.
        sizes: Needs `len(sizes) > 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 3.0, 4.0])
        >>> fw.testing.assert_close(fw.unflatten(x, 0, (2, -1)), [[1.0, 2.0], [3.0, 4.0]])
    """
    check.kind("unflatten", x, Kind)
    dim = check.dim("unflatten", dim, x.ndim)
    sizes = check.integers("unflatten", "sizes", sizes)
    if x.ndim <= 0:
        raise ValueError("unflatten: a 0-d tensor has no axis to split")
    check.holds("unflatten", len(sizes) > 0, "len(sizes) > 0", sizes=sizes)
    return as_view_of(
        x,
        F._reshape(
            x,
            valid_shape(
                "unflatten",
                x.shape[:dim]
                + fitted_shape("unflatten", sizes, x.shape[dim : dim + 1])
                + x.shape[dim + 1 :],
            ),
        ),
    )


def unsqueeze(x: Tensor[KindT], dim: int) -> Tensor[KindT]:
    """`x` with a new axis of size 1 at `dim`.

    Args:
        x: A tensor of kind Float, Int or Bool.
        dim: The position of the new axis.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0])
        >>> fw.testing.assert_close(fw.unsqueeze(x, 1), [[1.0], [2.0]])
    """
    check.kind("unsqueeze", x, Kind)
    dim = check.dim("unsqueeze", dim, x.ndim + 1)
    return as_view_of(
        x, F._reshape(x, valid_shape("unsqueeze", x.shape[:dim] + (1,) + x.shape[dim:]))
    )
