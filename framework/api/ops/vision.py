"""The vision ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from framework.api import check, index_checks
from framework.api import functional as F
from framework.api.kinds import KindT
from framework.api.precision import working_dtype
from framework.api.sizes import valid_shape
from framework.trait.kinds import Float, Kind

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def affine_grid(
    theta: Tensor[Float], size: Sequence[int], align_corners: bool | None = None
) -> Tensor[Float]:
    """The grid for `grid_sample` that applies a batch of affine maps.

    `size` is the result's (batch, channels, [depth,] height, width), and `theta` is (batch, 2, 3)
    or
    (batch, 3, 4). -1 and 1 are the outer edges of the corner elements, or their centres with
    `align_corners`.

    Args:
        theta: A tensor of kind Float. Needs `theta.shape == (size[0], len(size) - 2, len(size) -
            1)`.
        size: Ints. Needs `len(size) in (4, 5) and min(size[1:]) > 0` and `theta.shape ==
            (size[0], len(size) - 2, len(size) - 1)`.
        align_corners: A bool or None.

    Example:
        >>> import framework as fw
        >>> theta = fw.tensor([[[1.0, 0.0, 0.0], [0.0, 1.0, 3.0]]])
        >>> fw.testing.assert_close(fw.affine_grid(theta, (1, 1, 1, 2)), [[[[-0.5, 3.0], [0.5, 3.0]]]])
    """
    check.kind("affine_grid", theta, Float)
    size = check.integers("affine_grid", "size", size)
    if align_corners is not None:
        align_corners = check.flag("affine_grid", "align_corners", align_corners)
    if not (len(size) in (4, 5) and min(size[1:]) > 0):
        raise ValueError(
            f"affine_grid: size must be (batch, channels, 2 or 3 more axes), none empty but the batch, got {size}"
        )
    if theta.shape != (size[0], len(size) - 2, len(size) - 1):
        raise ValueError(
            f"affine_grid: theta needs shape {(size[0], len(size) - 2, len(size) - 1)} for size {size}, got {theta.shape}"
        )
    check.holds(
        "affine_grid",
        valid_shape("affine_grid", (size[0], *size[2:], len(size))),
        "valid_shape((size[0], *size[2:], len(size)))",
        size=size,
    )
    wide, sides = (theta.cast(working_dtype(theta.dtype)), size[2:])
    # The coordinates, the width's first, and a 1 for the shift.
    columns: list[Tensor[Float]] = [F.ones(sides, dtype=wide.dtype, backend=theta.backend)]
    for axis, length in enumerate(sides):
        span = max(length - 1, 1) if align_corners else length
        centres = (
            F.arange(length, dtype=wide.dtype, backend=theta.backend) * 2 - (length - 1)
        ) / span
        columns.insert(0, index_checks.along(centres, axis, sides))
    points = F.stack(columns, -1).reshape(math.prod(sides), len(columns))
    return (points @ wide.mT).cast(theta.dtype).reshape(size[0], *sides, len(sides))


def local_response_norm(
    x: Tensor[Float], size: int, alpha: float = 0.0001, beta: float = 0.75, k: float = 1.0
) -> Tensor[Float]:
    """`x / (k + alpha * m) ** beta`, where `m` is the mean square over `size` nearby channels.

    The channels are axis 1, and those beyond its ends count as 0.

    Args:
        x: A tensor of kind Float. Needs `x.ndim >= 3`.
        size: An int. Needs `size > 0`.
        alpha: A number.
        beta: A number.
        k: A number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0], [2.0]]])
        >>> fw.testing.assert_close(fw.local_response_norm(x, 3, alpha=3.0, beta=1.0, k=5.0), [[[0.1], [0.2]]])
    """
    check.kind("local_response_norm", x, Float)
    size = check.integer("local_response_norm", "size", size)
    alpha = check.number("local_response_norm", "alpha", alpha)
    beta = check.number("local_response_norm", "beta", beta)
    k = check.number("local_response_norm", "k", k)
    if not x.ndim >= 3:
        raise ValueError(
            f"local_response_norm: needs a shape (batch, channels, ...) of at least 3 axes, got {x.shape}"
        )
    check.holds("local_response_norm", size > 0, "size > 0", size=size)
    check.holds(
        "local_response_norm",
        valid_shape("local_response_norm", (x.shape[0], x.shape[1] + size, *x.shape[2:])),
        "valid_shape((x.shape[0], x.shape[1] + size, *x.shape[2:]))",
        x=x,
        size=size,
    )
    wide = x.cast(working_dtype(x.dtype))
    squares = wide.square().pad((0, 0) * (x.ndim - 2) + (size // 2, (size - 1) // 2))
    total = squares.narrow(1, 0, x.shape[1])
    for offset in range(1, size):
        total = total + squares.narrow(1, offset, x.shape[1])
    return (wide / (k + total * (alpha / size)) ** beta).cast(x.dtype)


def pixel_unshuffle(x: Tensor[KindT], downscale_factor: int) -> Tensor[KindT]:
    """(..., channels, height * r, width * r) as (..., channels * r * r, height, width).

    Args:
        x: A tensor of kind Float, Int or Bool.
        downscale_factor: An int. Needs `downscale_factor > 0`.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 2.0], [3.0, 4.0]]])
        >>> fw.testing.assert_close(fw.pixel_unshuffle(x, 2), [[[1.0]], [[2.0]], [[3.0]], [[4.0]]])
    """
    check.kind("pixel_unshuffle", x, Kind)
    downscale_factor = check.integer("pixel_unshuffle", "downscale_factor", downscale_factor)
    if not downscale_factor > 0:
        raise ValueError(
            f"pixel_unshuffle: downscale_factor must be positive, got {downscale_factor}"
        )
    if not (x.ndim >= 3 and x.shape[-2] % downscale_factor == x.shape[-1] % downscale_factor == 0):
        raise ValueError(
            f"pixel_unshuffle: needs (..., channels, height, width) with sides that {downscale_factor} divides, got shape {x.shape}"
        )
    r, leading, (channels, height, width) = (downscale_factor, x.shape[:-3], x.shape[-3:])
    cells = x.reshape(math.prod(leading) * channels, height // r, r, width // r, r)
    return cells.permute(0, 2, 4, 1, 3).reshape(*leading, channels * r * r, height // r, width // r)
