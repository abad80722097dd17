"""The adaptive ops, as users call them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from framework.api import check
from framework.api import functional as F
from framework.api.composites import composite_op
from framework.api.windows import adaptive_size, spatial_shape
from framework.trait.dtypes import working_dtype
from framework.trait.kinds import Float, Int

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _adaptive_argmax(x: Tensor[Float], size: Sequence[int]) -> Tensor[Int]:
    """Where in the flattened last axes each of the maxima of `_adaptive_max` is."""
    check.kind("adaptive_argmax", x, Float)
    size = check.integers("adaptive_argmax", "size", size)
    check.holds(
        "adaptive_argmax",
        0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0,
        "0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0",
        size=size,
        x=x,
    )
    y, spatial = x.detach(), x.shape[-len(size) :]
    found = F.arange(math.prod(spatial), backend=x.backend).reshape(spatial).expand(x.shape)
    for dim in range(-1, -len(size) - 1, -1):
        length, count = x.shape[dim], size[dim]
        windows, width = F.arange(count, backend=x.backend).unsqueeze(1), length // count + 2
        places = F.minimum(
            windows * length // count + F.arange(width, backend=x.backend),
            ((windows + 1) * length - 1) // count,
        ).flatten()
        y, best = F._index_select(y, dim, places).unflatten(dim, (count, width)).max(dim)
        found = F._gather(
            F._index_select(found, dim, places).unflatten(dim, (count, width)),
            dim,
            best.unsqueeze(dim),
        ).squeeze(dim)
    return found


def _adaptive_max(x: Tensor[Float], size: Sequence[int]) -> Tensor[Float]:
    """The maxima over the windows that give the last axes this size. The first of a tie wins."""
    check.kind("adaptive_max", x, Float)
    size = check.integers("adaptive_max", "size", size)
    check.holds(
        "adaptive_max",
        0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0,
        "0 < len(size) <= x.ndim and min(size) > 0 and min(x.shape[-len(size) :]) > 0",
        size=size,
        x=x,
    )
    y = x.cast(working_dtype(x.dtype))
    for dim in range(-1, -len(size) - 1, -1):
        length, count = x.shape[dim], size[dim]
        if length % count:
            # A window that is shorter than the longest repeats its last element.
            windows = F.arange(count, backend=x.backend).unsqueeze(1)
            places = windows * length // count + F.arange(length // count + 2, backend=x.backend)
            places = F.minimum(places, ((windows + 1) * length - 1) // count)
            y = F._index_select(y, dim, places.flatten())
        y = y.unflatten(dim, (count, y.shape[dim] // count)).max(dim).values
    return y.cast(x.dtype)


@composite_op
def adaptive_avg_pool1d(x: Tensor[Float], output_size: int | Sequence[int | None]) -> Tensor[Float]:
    """The means of ([batch,] channels, length) over the windows that give `output_size`, in which
    None keeps a size.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 7.0]])
        >>> fw.testing.assert_close(fw.adaptive_avg_pool1d(x, (2,)), [[2.0, 5.0]])
    """
    check.kind("adaptive_avg_pool1d", x, Float)
    output_size = check.one_of(
        "adaptive_avg_pool1d", "output_size", output_size, check.integer, check.sizes
    )
    shape = spatial_shape("adaptive_avg_pool1d", x, 1)
    size = adaptive_size("adaptive_avg_pool1d", x, output_size, 1)
    if math.prod(size) == 1:
        return x.mean(-1, keepdim=True)
    planes = x.reshape(math.prod(x.shape[:-2]), x.shape[-2], *shape)
    return planes.interpolate(size, mode="area").reshape(*x.shape[:-1], *size)


@composite_op
def adaptive_avg_pool2d(x: Tensor[Float], output_size: int | Sequence[int | None]) -> Tensor[Float]:
    """The means of ([batch,] channels, height, width) over the windows that give `output_size`, in
    which None keeps a size.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 3.0, 7.0]]])
        >>> fw.testing.assert_close(fw.adaptive_avg_pool2d(x, (1, 2)), [[[2.0, 5.0]]])
    """
    check.kind("adaptive_avg_pool2d", x, Float)
    output_size = check.one_of(
        "adaptive_avg_pool2d", "output_size", output_size, check.integer, check.sizes
    )
    height, width = spatial_shape("adaptive_avg_pool2d", x, 2)
    rows, columns = adaptive_size("adaptive_avg_pool2d", x, output_size, 2)
    if rows == columns == 1:
        return x.mean((-2, -1), keepdim=True)
    if height % rows == width % columns == 0:
        return x.avg_pool2d((height // rows, width // columns))
    y = (x if x.ndim == 4 else x.unsqueeze(0)).interpolate((rows, columns), mode="area")
    return y if x.ndim == 4 else y.squeeze(0)


@composite_op
def adaptive_avg_pool3d(x: Tensor[Float], output_size: int | Sequence[int | None]) -> Tensor[Float]:
    """The means of ([batch,] channels, depth, height, width) over the windows that give
    `output_size`, in which None keeps a size.

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 7.0]]]])
        >>> fw.testing.assert_close(fw.adaptive_avg_pool3d(x, (1, 1, 2)), [[[[2.0, 5.0]]]])
    """
    check.kind("adaptive_avg_pool3d", x, Float)
    output_size = check.one_of(
        "adaptive_avg_pool3d", "output_size", output_size, check.integer, check.sizes
    )
    shape = spatial_shape("adaptive_avg_pool3d", x, 3)
    size = adaptive_size("adaptive_avg_pool3d", x, output_size, 3)
    if math.prod(size) == 1:
        return x.mean((-3, -2, -1), keepdim=True)
    planes = x.reshape(math.prod(x.shape[:-4]), x.shape[-4], *shape)
    return planes.interpolate(size, mode="area").reshape(*x.shape[:-3], *size)


@overload
def adaptive_max_pool1d(
    x: Tensor[Float],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False] = False,
) -> Tensor[Float]: ...


@overload
def adaptive_max_pool1d(
    x: Tensor[Float], output_size: int | Sequence[int | None], *, return_indices: Literal[True]
) -> tuple[Tensor[Float], Tensor[Int]]: ...


@composite_op
def adaptive_max_pool1d(
    x: Tensor[Any],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False, True] = False,
) -> object:
    """The maxima of ([batch,] channels, length) over the windows that give `output_size`, in which
    None keeps a size.

    Args:
        x: A tensor of kind Float.
        return_indices: Whether to add the place of each in its channel. False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[1.0, 3.0, 7.0]])
        >>> fw.testing.assert_close(fw.adaptive_max_pool1d(x, (2,)), [[3.0, 7.0]])
    """
    check.kind("adaptive_max_pool1d", x, Float)
    output_size = check.one_of(
        "adaptive_max_pool1d", "output_size", output_size, check.integer, check.sizes
    )
    check.choice("adaptive_max_pool1d", "return_indices", return_indices, False, True)
    size = adaptive_size("adaptive_max_pool1d", x, output_size, 1)
    if return_indices:
        return F._adaptive_max(x, size), F._adaptive_argmax(x, size)
    return F._adaptive_max(x, size)


@overload
def adaptive_max_pool2d(
    x: Tensor[Float],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False] = False,
) -> Tensor[Float]: ...


@overload
def adaptive_max_pool2d(
    x: Tensor[Float], output_size: int | Sequence[int | None], *, return_indices: Literal[True]
) -> tuple[Tensor[Float], Tensor[Int]]: ...


@composite_op
def adaptive_max_pool2d(
    x: Tensor[Any],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False, True] = False,
) -> object:
    """The maxima of ([batch,] channels, height, width) over the windows that give `output_size`, in
    which None keeps a size.

    Args:
        x: A tensor of kind Float.
        return_indices: Whether to add the place of each in its channel. False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[1.0, 3.0, 7.0]]])
        >>> fw.testing.assert_close(fw.adaptive_max_pool2d(x, (1, 2)), [[[3.0, 7.0]]])
    """
    check.kind("adaptive_max_pool2d", x, Float)
    output_size = check.one_of(
        "adaptive_max_pool2d", "output_size", output_size, check.integer, check.sizes
    )
    check.choice("adaptive_max_pool2d", "return_indices", return_indices, False, True)
    size = adaptive_size("adaptive_max_pool2d", x, output_size, 2)
    if return_indices:
        return F._adaptive_max(x, size), F._adaptive_argmax(x, size)
    return F._adaptive_max(x, size)


@overload
def adaptive_max_pool3d(
    x: Tensor[Float],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False] = False,
) -> Tensor[Float]: ...


@overload
def adaptive_max_pool3d(
    x: Tensor[Float], output_size: int | Sequence[int | None], *, return_indices: Literal[True]
) -> tuple[Tensor[Float], Tensor[Int]]: ...


@composite_op
def adaptive_max_pool3d(
    x: Tensor[Any],
    output_size: int | Sequence[int | None],
    return_indices: Literal[False, True] = False,
) -> object:
    """The maxima of ([batch,] channels, depth, height, width) over the windows that give
    `output_size`, in which None keeps a size.

    Args:
        x: A tensor of kind Float.
        return_indices: Whether to add the place of each in its channel. False or True.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([[[[1.0, 3.0, 7.0]]]])
        >>> fw.testing.assert_close(fw.adaptive_max_pool3d(x, (1, 1, 2)), [[[[3.0, 7.0]]]])
    """
    check.kind("adaptive_max_pool3d", x, Float)
    output_size = check.one_of(
        "adaptive_max_pool3d", "output_size", output_size, check.integer, check.sizes
    )
    check.choice("adaptive_max_pool3d", "return_indices", return_indices, False, True)
    size = adaptive_size("adaptive_max_pool3d", x, output_size, 3)
    if return_indices:
        return F._adaptive_max(x, size), F._adaptive_argmax(x, size)
    return F._adaptive_max(x, size)
